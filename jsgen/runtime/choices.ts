import type { Choice } from "./contract.ts";
import { warnOnce } from "./document.ts";
import { parseExactly } from "./json.ts";
import { capped, tidy } from "./label.ts";
import { activeScopes } from "./scopes.ts";
import { fieldSchema, type Schema, type Spec } from "./spec.ts";
import type { Choices } from "./state.ts";
import { unshadowed } from "./unshadowed.ts";

/** How many choices of one field the schema names. With more, it admits any value. */
const mostChoices = 100;

type Labelled = Extract<Choice, object>;

/** Writes the present choices into the tools' schemas. A tool is registered again when its version differs. */
export function choices(offered: Spec[]): Spec[] {
  if (!offered.some((spec) => spec.choiceFields)) return offered;
  const given = givenChoices();
  return offered.map((spec) => {
    if (!spec.choiceFields) return spec;
    const inputSchema = structuredClone(spec.inputSchema);
    for (const path of spec.choiceFields) {
      const list = choicesOf(spec, path, given);
      if (!list) continue;
      for (const field of schemasAt(inputSchema, path)) {
        if (/^(string|integer|number|boolean)$/.test(`${field.type}`))
          Object.assign(field, describeChoices(field, list));
      }
    }
    return { ...spec, inputSchema, version: spec.version + JSON.stringify(inputSchema) };
  });
}

/** Returns the present choices of one field. */
export function choicesFor(spec: Spec, path: string): Labelled[] | undefined {
  return spec.choiceFields?.includes(path) ? choicesOf(spec, path, givenChoices()) : undefined;
}

/** Returns a copy of an input in which each value that has a label is that label. */
export function labelled(spec: Spec, input: unknown): unknown {
  const given = givenChoices();
  const labels = new Map(spec.choiceFields?.map((path) => [path, labelsByValue(choicesOf(spec, path, given) ?? [])]));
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

type Given = [scope: string, choices: Choices | undefined][];

/** Returns each active scope with its choices, the one that wins first. */
function givenChoices(): Given {
  return activeScopes()
    .reverse()
    .map(([scope, from]) => [scope, from instanceof Element ? choicesInMarkup(from) : from.choices]);
}

function choicesInMarkup(element: Element): Choices | undefined {
  try {
    return parseExactly(unshadowed(element).getAttribute("data-webmcp-choices") ?? "{}") as Choices;
  } catch (error) {
    warnOnce(`data-webmcp-choices is not JSON: ${error}`);
    return;
  }
}

/** A tool with no scope of its own takes choices from any. */
function choicesOf(spec: Spec, path: string, given: Given): Labelled[] | undefined {
  for (const [scope, all] of given) {
    if (!all || !Object.hasOwn(all, path) || spec.scopes?.includes(scope) === false) continue;
    const list = all[path];
    const read = Array.isArray(list)
      ? list.map((choice) => (typeof choice === "object" ? choice : { value: choice }))
      : undefined;
    if (read?.every((choice) => /^(string|number|boolean)$/.test(typeof choice?.value))) {
      const byValue = new Map(read.map((choice: Labelled) => [choice.value, tidy(`${choice.label ?? ""}`)]));
      return [...byValue].map(([value, label]) => ({ value, label }));
    }
    if (list !== undefined) warnOnce(`The choices of "${path}" must be a list of values, or of {value, label}.`);
  }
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

/** Finds a field's schema by a path such as lines.size, looking through lists and the choice of null. */
export function schemaAt(root: Schema, path: string): Schema | undefined {
  const single = (schema: Schema | undefined): Schema | undefined => {
    const inner = schema?.items ?? schema?.anyOf?.[0];
    return inner ? single(inner) : schema;
  };
  const steps = fieldSchema(root, path) ? [path] : path.split(".");
  return steps.reduce<Schema | undefined>((schema, step) => single(fieldSchema(schema, step)), root);
}

export function describeChoices(field: Schema, list: Labelled[]): object {
  const noted = (note: string): string => `${field.description ?? ""} ${note}`.trim();
  // An empty enum is not a valid schema, and some clients would reject every tool for it.
  if (!list.length) return { description: noted("There is nothing to choose at present.") };
  // A number that travels as text is offered as text.
  const asSent = (choice: Labelled) => (field.type === "string" ? { ...choice, value: `${choice.value}` } : choice);
  const shown = list.slice(0, mostChoices).map(asSent);
  // An integer that JavaScript would round travels as a string.
  const typeOf = (value: unknown) => (typeof value === "string" ? "string" : field.type);
  const anyOf = shown.map(({ value, label }) => ({
    type: typeOf(value),
    enum: [value],
    ...(label && { title: capped(label) }),
  }));
  const type = anyOf.every((choice) => choice.type === field.type) ? field.type : undefined;
  if (shown.length < list.length) {
    const other = { type: field.type, description: `One of ${list.length - shown.length} more, not listed here.` };
    return { type, anyOf: [...anyOf, other] };
  }
  return { type, enum: shown.map(({ value }) => value), ...(shown.some(({ label }) => label) && { anyOf }) };
}
