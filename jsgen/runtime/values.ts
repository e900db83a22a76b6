import { parseExactly } from "./json.ts";
import { activeScopes } from "./scopes.ts";
import type { Spec } from "./spec.ts";
import type { Activation, Values } from "./state.ts";
import { unshadowed } from "./unshadowed.ts";

/** Fills in the fields that come from a scope, which only the page's own script may set. */
export function values(spec: Spec, given: unknown, fromPage: boolean): Values {
  if (typeof given !== "object" || Array.isArray(given)) throw Error("The input must be an object.");
  const input: Values = { ...given };
  const fromScope = scopeValues(spec);
  for (const field of spec.scopeFields ?? [])
    input[field] = (fromPage ? input[field] : undefined) ?? fromScope?.[field];
  return input;
}

/** The values of the last of a tool's active scopes that has any. Two scopes' values are never mixed. */
function scopeValues(spec: Spec): Values | undefined {
  for (const [scope, from] of activeScopes().reverse()) {
    if (!spec.scopes?.includes(scope)) continue;
    const found = { ...(spec.choiceFields && onlyChoices(spec, carried(from, "choices"))), ...carried(from, "values") };
    if (Object.keys(found).length) return found;
  }
  return;
}

function carried(from: Element | Activation, what: "values" | "choices"): Values | undefined {
  if (!(from instanceof Element)) return from[what];
  return parseExactly(unshadowed(from).getAttribute(`data-webmcp-${what}`) ?? "{}") as Values;
}

/** A field that is given one choice, and no value, has that choice as its value. */
function onlyChoices({ scopeFields = [] }: Spec, choices: Values | undefined): Values {
  const only = scopeFields.flatMap((field) => {
    const list = choices?.[field];
    return Array.isArray(list) && list.length === 1 ? [[field, list[0]?.value ?? list[0]]] : [];
  });
  return Object.fromEntries(only);
}
