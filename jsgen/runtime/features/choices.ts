// Writes the choices that the page's scopes give into the tools' schemas.

import { fieldSchema, type Schema, type Spec, type Values } from "../core/spec.ts";
import { describeChoices, type Labelled } from "../host/choice-schema.ts";
import { warnOnce } from "../page/document.ts";
import { tidy } from "../page/label.ts";
import { carriedBy, scopesFor } from "../page/record.ts";
import type { Listing, Offer, Runtime } from "../page/runtime.ts";

export function install(runtime: Runtime): void {
  const { hooks } = runtime;
  hooks.offer.push((tools, listing) =>
    tools.map((tool) => (tool.choiceFields ? withChoices(runtime, tool, listing) : tool)),
  );
  hooks.choicesOf = (spec, path) =>
    spec.choiceFields?.includes(path) ? choicesOf(path, givenChoices(runtime, spec)) : undefined;
  hooks.withLabels = (spec, input) => withLabels(runtime, spec, input);
}

function withChoices(runtime: Runtime, tool: Offer, listing: Listing): Offer {
  const given = givenChoices(runtime, tool);
  const inputSchema = structuredClone(tool.inputSchema);
  for (const path of tool.choiceFields ?? []) {
    const list = choicesOf(path, given);
    if (!list) continue;
    for (const field of schemasAt(inputSchema, path)) {
      if (/^(string|integer|number|boolean)$/.test(`${field.type}`))
        Object.assign(field, describeChoices(field, list, listing));
    }
  }
  return { ...tool, inputSchema, variant: JSON.stringify(inputSchema) };
}

/** Returns a copy of an input in which each value that has a label is that label. */
function withLabels(runtime: Runtime, spec: Spec, input: unknown): unknown {
  const given = givenChoices(runtime, spec);
  const labels = new Map(spec.choiceFields?.map((path) => [path, labelsByValue(choicesOf(path, given) ?? [])]));
  const copy = (value: unknown, path: string): unknown => {
    if (Array.isArray(value)) return value.map((item) => copy(item, path));
    if (value && typeof value === "object") {
      // A path passes through a map without naming its keys.
      const isMap = path && schemasAt(spec.inputSchema, path).some((s) => s.additionalProperties && !s.properties);
      const pathTo = (key: string) => (isMap ? path : path ? `${path}.${key}` : key);
      return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, copy(member, pathTo(key))]));
    }
    return labels.get(path)?.get(`${value}`) ?? value;
  };
  return copy(input, "");
}

/** The keys are text because the server reads "7" as 7, so the person must be shown the same choice for both. */
function labelsByValue(list: Labelled[]): Map<string, string> {
  const uses = new Map<unknown, number>();
  for (const { label } of list) uses.set(label, (uses.get(label) ?? 0) + 1);
  const named = list.filter(({ label }) => label);
  return new Map(
    named.map(({ value, label }) => [`${value}`, uses.get(label) === 1 ? `${label}` : `${label} (${value})`]),
  );
}

/** Returns the choices of each of a tool's active scopes. */
function givenChoices(runtime: Runtime, spec: Spec): Values[] {
  return scopesFor(runtime, spec).map(([, from]) => {
    try {
      return carriedBy(from, "choices") ?? {};
    } catch (error) {
      warnOnce(`data-webmcp-choices is not JSON: ${error}`);
      return {};
    }
  });
}

/** Unites the choices of a field. A value that has two labels gets neither, since one of them would mislead. */
function choicesOf(path: string, given: Values[]): Labelled[] | undefined {
  const lists = given.map((all) => Object.hasOwn(all, path) && readChoices(path, all[path])).filter((list) => !!list);
  if (!lists.length) return;
  const united = new Map<string, { value: Labelled["value"]; labels: Set<string> }>();
  for (const { value, label } of lists.flat()) {
    const choice = united.get(`${value}`) ?? { value, labels: new Set() };
    united.set(`${value}`, choice);
    if (tidy(`${label ?? ""}`)) choice.labels.add(tidy(`${label}`));
  }
  return [...united.values()].map(({ value, labels }) => ({
    value,
    label: labels.size === 1 ? [...labels].join() : "",
  }));
}

function readChoices(path: string, list: unknown): Labelled[] | undefined {
  const read = Array.isArray(list)
    ? list.map((choice) => (typeof choice === "object" ? choice : { value: choice }))
    : undefined;
  if (read?.every((choice) => /^(string|number|boolean)$/.test(typeof choice?.value))) return read;
  if (list !== undefined) warnOnce(`The choices of "${path}" must be a list of values, or of {value, label}.`);
  return;
}

/** Returns the schemas of all the values at a path, which passes through lists, maps, unions and references. */
function schemasAt(root: Schema, path: string): Schema[] {
  const held = (fields: (Schema | undefined)[]): Schema[] => {
    const all = new Set(fields);
    for (const s of all) {
      const target = s?.$ref === "#" ? root : root.$defs?.[s?.$ref?.split("/").pop() ?? ""];
      for (const inner of [target, s?.items, s?.additionalProperties, s?.anyOf, s?.oneOf, s?.allOf].flat())
        all.add(inner);
    }
    return [...all].filter((s) => typeof s === "object");
  };
  const steps = fieldSchema(root, path) ? [path] : path.split(".");
  return steps.reduce((schemas, step) => held(schemas.map((s) => fieldSchema(s, step))), held([root]));
}
