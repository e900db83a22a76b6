import { parseExactly } from "./json.ts";
import { activeScopes } from "./scopes.ts";
import type { Spec } from "./spec.ts";
import type { Values } from "./state.ts";
import { unshadowed } from "./unshadowed.ts";

/** Fills in the fields that come from a scope, which only the page's own script may set. */
export function values(spec: Spec, given: unknown, fromPage: boolean): Values {
  if (typeof given !== "object" || Array.isArray(given)) throw Error("The input must be an object.");
  const input: Values = { ...given };
  const carried = scopeValues(spec);
  for (const field of spec.scopeFields ?? []) input[field] = (fromPage ? input[field] : undefined) ?? carried?.[field];
  return input;
}

/** The values of the last of a tool's active scopes that has any. Two scopes' values are never mixed. */
function scopeValues(spec: Spec): Values | undefined {
  for (const [scope, from] of activeScopes().reverse()) {
    if (!spec.scopes?.includes(scope)) continue;
    const found =
      from instanceof Element
        ? parseExactly(unshadowed(from).getAttribute("data-webmcp-values") ?? "null")
        : from.values;
    if (found) return found as Values;
  }
  return;
}
