// Fills in the fields that come from a scope, which only the page's own script may set.

import type { Spec, Values } from "../core/spec.ts";
import { carriedBy, scopesFor } from "../page/record.ts";
import type { Runtime } from "../page/runtime.ts";

export function install(runtime: Runtime): void {
  runtime.hooks.prepare.push((spec, given, { source }) => {
    if (!spec.scopeFields) return given;
    if (typeof given !== "object" || Array.isArray(given)) throw Error("The input must be an object.");
    const input: Values = { ...given };
    const fromScope = scopeValues(runtime, spec);
    for (const field of spec.scopeFields)
      input[field] = (source === "human" ? input[field] : undefined) ?? fromScope?.[field];
    return input;
  });
}

/** The values of the first of a tool's active scopes that has any. Two scopes' values are never mixed. */
function scopeValues(runtime: Runtime, spec: Spec): Values | undefined {
  for (const from of spec.scopes ? scopesFor(runtime, spec) : []) {
    const found = {
      ...(spec.choiceFields && onlyChoices(spec, carriedBy(from, "choices"))),
      ...carriedBy(from, "values"),
    };
    if (Object.keys(found).length) return found;
  }
  return;
}

/** A field that is given one choice, and no value, has that choice as its value. */
function onlyChoices({ scopeFields = [] }: Spec, choices: Values | undefined): Values {
  const only = scopeFields.flatMap((field) => {
    const list = choices?.[field];
    return Array.isArray(list) && list.length === 1 ? [[field, list[0]?.value ?? list[0]]] : [];
  });
  return Object.fromEntries(only);
}
