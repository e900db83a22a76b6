// Only the server reads a form as a tool's input. This has what the page needs in order to fill one in, and to report it.

import { fieldSchema, memberSchema, type Schema, type Spec, type Values } from "../../core/spec.ts";
import { withOffset } from "./clock.ts";
import { zoneOf } from "./controls.ts";

/** Names a field that the agent set to false, to "" or to an empty list, which would be taken for one that was left out. */
export const untickedControl = "webmcp-unticked";

/** Writes a control's name in one way: lines[0][qty] as lines.0.qty, and tags[] as tags. */
export function pathOf(name: string): string {
  return name.replaceAll("[]", "").replace(/\[([^\]]*)\]/g, ".$1");
}

/** Returns what a form sends for a tool, for the page's events. A nested value goes by its control's name. */
export function reportedInput({ callSchema, inputSchema, personFields }: Spec, data: FormData): Values {
  const root = callSchema ?? inputSchema;
  const members = [...new Set(data.keys())].flatMap((name) => {
    const [head = name] = fieldSchema(root, name) ? [] : pathOf(name).split(".");
    if (!fieldSchema(root, head) || personFields?.includes(head)) return [];
    const field = (head === pathOf(name) && memberSchema(root, head)) || {};
    const values = data.getAll(name).flatMap((value): unknown[] => {
      if (value instanceof File) return value.name ? [{ name: value.name }] : [];
      return value ? [readScalar(field.items ?? field, value, zoneOf(data))] : [];
    });
    return values.length ? [[pathOf(name), field.items ? values : values.at(-1)]] : [];
  });
  return Object.fromEntries(members);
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
