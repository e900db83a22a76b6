import { fieldSchema, type Schema } from "../../core/spec.ts";

/**
 * Copies a value with the default of each field that it lacks, as the server will. A recursive type's default may lack
 * itself, and is then left so: writing holds the fields whose defaults the value is within.
 */
export function withDefaults(
  value: unknown,
  schema: Schema | undefined,
  root = schema,
  writing: Schema[] = [],
): unknown {
  if (!value || typeof value !== "object") return value;
  const schemas = applying(schema, value, root);
  const fill = (member: unknown, inner: (schema: Schema) => Schema | undefined, within = writing) =>
    withDefaults(member, { allOf: schemas.flatMap((each) => inner(each) ?? []) }, root, within);
  if (Array.isArray(value)) return value.map((item) => fill(item, ({ items }) => items));
  const named = (key: string) => (each: Schema) => fieldSchema(each, key) ?? each.additionalProperties;
  const members = new Map(Object.entries(value).map(([key, member]) => [key, fill(member, named(key))]));
  for (const [key, field] of schemas.flatMap(({ properties = {} }) => Object.entries(properties))) {
    const fallback = field.default ?? referredTo(field, root)?.default;
    if (members.has(key) || fallback === undefined || writing.includes(field)) continue;
    members.set(key, fill(fallback, named(key), [...writing, field]));
  }
  return Object.fromEntries(members);
}

/** Returns a schema and those that it includes. Of a union, that is the member that the value fits, if only one does. */
function applying(schema: Schema | undefined, value: object, root: Schema | undefined): Schema[] {
  const all = new Set([schema]);
  for (const each of all) {
    const fitting = (each?.anyOf ?? each?.oneOf)?.filter((member) => fits(referredTo(member, root) ?? member, value));
    for (const inner of [referredTo(each, root), each?.allOf, fitting?.length === 1 ? fitting : []].flat())
      all.add(inner);
  }
  return [...all].filter((each) => typeof each === "object");
}

function referredTo(schema: Schema | undefined, root: Schema | undefined): Schema | undefined {
  return schema?.$ref === "#" ? root : root?.$defs?.[schema?.$ref?.split("/").pop() ?? ""];
}

/** Tells the members of a union apart by their types, their required fields and their tags. */
function fits(schema: Schema, value: object): boolean {
  if (schema.type && !schema.type.includes(Array.isArray(value) ? "array" : "object")) return false;
  const isMissing = (key: string) => !Object.hasOwn(value, key) && fieldSchema(schema, key)?.default === undefined;
  const isAllowed = ([key, member]: [string, unknown]): boolean => {
    const field = fieldSchema(schema, key);
    return (field?.const === undefined ? field?.enum : [field.const])?.includes(member) ?? true;
  };
  return !schema.required?.some(isMissing) && Object.entries(value).every(isAllowed);
}
