import { useRef } from "react";
import { useCommit } from "./commit.ts";
import type * as webmcp from "./tools.js";
import { activate } from "./tools.js";

/**
 * Offers a scope's tools while the component is mounted, or none while `scope` is null. The options are those of
 * `activate`, and `element` may be a ref. They are compared by their content, so they need no useMemo.
 */
export function useScope<Name extends webmcp.Scope>(
  scope: Name | null | undefined,
  options?: {
    values?: webmcp.ScopeMap[Name] | undefined;
    choices?: webmcp.ChoiceMap[Name] | undefined;
    element?: Element | { readonly current: Element | null } | null | undefined;
  },
): void {
  const active = useRef<{ content: string; element: unknown; release: (() => void) | undefined } | undefined>(
    undefined,
  );
  // This has no list of dependencies, since a ref can be read only after the render.
  useCommit(() => {
    const { values, choices, element: given } = options ?? {};
    const element = given && !("nodeType" in given) ? given.current : given;
    const content = JSON.stringify([scope, values, choices], (_, value) =>
      typeof value === "bigint" ? `${value}` : value,
    );
    if (active.current?.content === content && active.current.element === element) return;
    active.current?.release?.();
    active.current = { content, element, release: scope ? activate(scope, { values, choices, element }) : undefined };
  });
  useCommit(
    () => () => {
      active.current?.release?.();
      active.current = undefined;
    },
    [],
  );
}
