// Reads a form's values as FormHandler would, for the page's events and for a form that has no handler of its own on
// the server. The rules are those of webmcp/internal/form, and a test holds the two to one table.

import { isFile, isNullable, memberSchema, type Schema, type Spec, type Values } from "../../core/spec.ts";
import { withOffset } from "./clock.ts";
import { zoneOf } from "./controls.ts";

/** Names a checkbox that the agent set to false. It posts nothing, and would be taken for a field that was left out. */
export const untickedControl = "webmcp-unticked";

/** Returns the tool's input that a form stands for. Text that does not fit its field stays, for the server to explain. */
export function readForm(spec: Spec, data: FormData): Values {
  const schema = spec.callSchema ?? spec.inputSchema;
  return readObject(schema, "", { root: schema, data });
}

interface Reading {
  root: Schema;
  data: FormData;
}

function readObject(schema: Schema, prefix: string, reading: Reading): Values {
  const members = Object.keys(schema.properties ?? {}).map((key) => [key, readField(schema, key, prefix, reading)]);
  return Object.fromEntries(members.filter(([, value]) => value !== undefined));
}

/** Returns undefined for a field that is absent. */
function readField(object: Schema, key: string, prefix: string, reading: Reading): unknown {
  const { root, data } = reading;
  const name = prefix + key;
  const field = memberSchema(object, key) ?? {};
  const required = object.required?.includes(key);
  const nullable = isNullable(object.properties?.[key]);
  const chosen = data.getAll(name).filter((value) => value instanceof File && value.name);
  if (isFile(field)) return chosen.at(-1);
  if (isFile(memberSchema(field, ""))) return required || chosen.length ? chosen : undefined;
  const objects = objectsOf(object.properties?.[key], root);
  if (objects[0]) {
    const filled = [...data].some(
      ([control, value]) => (value instanceof File ? value.name : value) && control.startsWith(`${name}.`),
    );
    const tagged = taggedMember(objects, (tag) => data.get(`${name}.${tag}`));
    // A type that contains itself is entered only as far as its controls go.
    const isEntered = filled || (required && field.properties && !objects[1]);
    return isEntered ? readObject(tagged ?? objects[0], `${name}.`, reading) : undefined;
  }
  const texts = data.getAll(name).filter((value) => typeof value === "string");
  if (field.items) {
    const item = memberSchema(field, "") ?? {};
    const items = texts.filter(Boolean).map((text) => readScalar(item, text, zoneOf(data)));
    return required || items.length ? items : undefined;
  }
  const text = texts.at(-1);
  if (text === undefined) {
    const mustBeSaid = !nullable && (required || field.default !== undefined);
    return field.type === "boolean" && (mustBeSaid || data.getAll(untickedControl).includes(name)) ? false : undefined;
  }
  if (text || (required && field.type === "string")) return readScalar(field, text, zoneOf(data));
  return nullable ? null : undefined;
}

/** Returns the objects that a value may be: itself, the one that it refers to, or the members of a union. */
export function objectsOf(schema: Schema | undefined, root: Schema): Schema[] {
  const target = root.$defs?.[schema?.$ref?.replace("#/$defs/", "") ?? ""] ?? schema;
  return target?.properties ? [target] : (target?.anyOf ?? []).flatMap((choice) => objectsOf(choice, root));
}

/** Finds the member of a union by the value of its first field, which is its tag. */
export function taggedMember(objects: Schema[], valueOfTag: (tag: string) => unknown): Schema | undefined {
  return objects.find(({ properties = {} }) => {
    const [tag = ""] = Object.keys(properties);
    return properties[tag]?.enum?.includes(valueOfTag(tag));
  });
}

export function readScalar({ type, format }: Schema, text: string, zone: string): string | number | boolean {
  if (type === "boolean" && /^(on|true|1|off|false|0)$/.test(text)) return /on|true|1/.test(text);
  if ((type === "integer" || type === "number") && /^-?(\d+|\d*\.\d+)(e[-+]?\d+)?$/i.test(text)) {
    const number = Number(text);
    if (type === "number") return Number.isFinite(number) ? number : text;
    // JavaScript would round a long integer, and in much of the world 25.000 is twenty-five thousand.
    return Number.isSafeInteger(number) && !/\.\d{3}$/.test(text) ? number : text;
  }
  return withOffset(format, text, zone).replace(/\r\n?/g, "\n");
}
