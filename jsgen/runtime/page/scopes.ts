import { type Activation, type Runtime, runtimes } from "./runtime.ts";
import { unshadowed } from "./unshadowed.ts";

/** What makes a scope active: an element that names it, or a call of activate. */
export type ScopeSource = Element | Activation;

/** Lists the scopes that are active for some bundles: first those in markup, which all share, then those of activate. */
export function activeScopes(...bundles: Runtime[]): [scope: string, from: ScopeSource][] {
  const active: ReturnType<typeof activeScopes> = [];
  for (const element of document.querySelectorAll("[data-webmcp-scope]")) {
    if (isOutOfUse(element)) continue;
    for (const scope of unshadowed(element).getAttribute("data-webmcp-scope")?.match(/\S+/g) ?? [])
      active.push([scope, element]);
  }
  for (const { activations } of bundles)
    for (const activation of activations) {
      const place = placeOf(activation);
      if (!place || !isOutOfUse(place)) active.push([activation.scope, activation]);
    }
  return active;
}

/** Returns where a scope stands. That is undefined if it was given no element, and null if its ref is empty. */
export function placeOf(from: ScopeSource): Element | null | undefined {
  const given = from instanceof Element ? from : (from.element ?? undefined);
  return !given || "nodeType" in given ? given : given.current;
}

/** Matches what is in other people's HTML, of which nothing is read. */
export const ignored = "[data-webmcp-ignore] *";

export function isOutOfUse(element: Element): boolean {
  return !!unshadowed(element).closest(`dialog:not([open]),${ignored}`);
}

export function activeScopeNames(runtime: Runtime): Set<string> {
  return new Set(activeScopes(runtime).map(([scope]) => scope));
}

/** Returns the scopes that the tools of the page's bundles have. */
export function declaredScopes(): Set<string> {
  return new Set(runtimes().flatMap(({ specs }) => [...specs.values()].flatMap(({ scopes }) => scopes ?? [])));
}

/** Returns those of some scopes that no tool has. While the page loads there are none, as a bundle may have yet to run. */
export function unknownScopes(scopes: Iterable<string>): string[] {
  const declared = declaredScopes();
  return document.readyState === "complete" ? [...scopes].filter((scope) => !declared.has(scope)) : [];
}
