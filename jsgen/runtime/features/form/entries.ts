// Turns an agent's input into what a person would enter in each of a form's controls.

import type { Fault } from "../../core/contract.ts";
import { fieldSchema, isFile, isNullable, memberSchema, type Schema, type Spec, type Values } from "../../core/spec.ts";
import { objectsOf, taggedMember } from "./input.ts";

/** What an agent gives the controls of one name. */
export interface Entry {
  name: string;
  /** The schema of each of the values. */
  field: Schema;
  values: (string | File)[];
  isList: boolean;
  /** The one value is empty, and stands for null. */
  isNull: boolean;
}

export function entriesOf({ inputSchema: root, scopeFields }: Spec, input: Values): [Entry[], Fault[]] {
  const entries: Entry[] = [];
  const faults: Fault[] = [];

  const addObject = (objects: Schema[], given: Values, prefix: string): void => {
    const tagged = taggedMember(objects, (tag) => given[tag]);
    for (const [key, value] of Object.entries(given)) {
      if (value === undefined || scopeFields?.includes(prefix + key)) continue;
      const object = tagged ?? objects.find((each) => fieldSchema(each, key)) ?? objects[0];
      const fields = Object.keys(object?.properties ?? {}).join(", ");
      if (object && fieldSchema(object, key)) addField(object, key, value, prefix + key);
      else faults.push({ path: prefix + key, message: `is not a field; the fields are: ${fields}` });
    }
  };

  const addField = (object: Schema, key: string, value: unknown, name: string): void => {
    const declared = fieldSchema(object, key);
    // As for any tool, null for a field that cannot be null is the same as leaving it out.
    if (value === null && !isNullable(declared)) return;
    const whole = memberSchema(object, key) ?? {};
    const objects = isFile(whole) ? [] : objectsOf(declared, root);
    if (objects.length && isObject(value)) {
      addObject(objects, value, `${name}.`);
      return;
    }
    const isList = !!whole.items && value !== null;
    const field = (isList && memberSchema(whole, "")) || whole;
    const values = (isList ? [value].flat() : [value]).map((each) => (isFile(field) ? fileOf(each) : textOf(each)));
    if (values.every((each) => each !== undefined))
      entries.push({ name, field, values, isList, isNull: value === null });
    else faults.push({ path: name, message: isFile(field) ? fileAdvice : "is not a value that a control can hold" });
  };

  addObject([root], input, "");
  return [entries, faults];
}

export function isObject(value: unknown): value is Values {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function textOf(value: unknown): string | undefined {
  return value && typeof value === "object" ? undefined : `${value ?? ""}`;
}

const fileAdvice = "a file is an object with a name, and either data in base64 or text";

function fileOf(value: unknown): File | undefined {
  if (value instanceof File) return value;
  const { name, mediaType, data, text } = isObject(value) ? value : ({} as Values);
  if (!name || (data && text) || typeof (data ?? text) !== "string") return;
  try {
    const base64 = `${data ?? ""}`
      .replace(/^data:.*,/, "")
      .replaceAll("-", "+")
      .replaceAll("_", "/");
    const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    return new File([bytes, `${text ?? ""}`], `${name}`, { type: `${mediaType ?? ""}` });
  } catch {
    return; // The data is not base64.
  }
}
