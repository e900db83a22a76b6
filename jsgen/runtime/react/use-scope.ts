import { useCommit } from "./commit.ts";
import type * as webmcp from "./tools.js";
import { activate } from "./tools.js";

/**
 * Offers a scope's tools while the component is mounted, or none while `scope` is null. The options are those of
 * `activate`. Values and choices are compared by their content, so they need no useMemo.
 */
export function useScope<Name extends webmcp.Scope>(
  scope: Name | null | undefined,
  options?: {
    values?: webmcp.ScopeMap[Name] | undefined;
    choices?: webmcp.ChoiceMap[Name] | undefined;
    element?: Element | { readonly current: Element | null } | null | undefined;
  },
): void {
  const { values, choices, element } = options ?? {};
  const content = JSON.stringify([values, choices], (_, value) => (typeof value === "bigint" ? `${value}` : value));
  useCommit(() => (scope ? activate(scope, { values, choices, element }) : undefined), [scope, content, element]);
}
