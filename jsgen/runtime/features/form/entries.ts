// Turns an agent's input into what a person would enter in each of a form's controls.

import type { Fault } from "../../core/contract.ts";
import { fieldSchema, isFile, isNullable, memberSchema, type Schema, type Spec, type Values } from "../../core/spec.ts";
import { type Control, isUsable } from "./controls.ts";
import { objectsOf, pathOf, taggedMember, untickedControl } from "./input.ts";

/** What an agent gives the controls of one name. */
export interface Entry {
  name: string;
  /** The schema of each of the values. */
  field: Schema;
  values: (string | File)[];
  isList: boolean;
  /** The one value is empty, and stands for null. */
  isNull: boolean;
  /** The path of the list that this is, or is in a row of. */
  list?: string;
  /** Each of the values belongs to the row that has its place. */
  isColumn?: boolean;
  /** The agent's rows leave this out, so its controls are emptied. Only so many of its values are sent. */
  leftOut?: number;
}

export function entriesOf(
  { inputSchema: root, scopeFields }: Spec,
  input: Values,
  controls: Control[],
): [Entry[], Fault[]] {
  const faults: Fault[] = [];
  // A list of boxes may have a hidden control under its bare name.
  const names = new Map(
    controls.toSorted((a, b) => +isUsable(a) - +isUsable(b)).map(({ name }) => [pathOf(name), name]),
  );
  const refuse = (path: string, message: string): Entry[] => {
    faults.push({ path, message });
    return [];
  };
  const entryAt = (path: string, rest: Partial<Entry>): Entry => ({
    name: names.get(pathOf(path)) ?? path,
    field: {},
    values: [],
    isList: false,
    isNull: false,
    ...rest,
  });

  const ofObject = (objects: Schema[], given: Values, prefix: string): Entry[] => {
    const tagged = taggedMember(objects, (tag) => given[tag]);
    return Object.entries(given).flatMap(([key, value]) => {
      if (value === undefined || scopeFields?.includes(prefix + key)) return [];
      const object = tagged ?? objects.find((each) => fieldSchema(each, key)) ?? objects[0];
      const declared = fieldSchema(object, key) ?? (prefix && object?.additionalProperties);
      if (declared) return ofValue(declared, value, prefix + key);
      return refuse(
        prefix + key,
        `is not a field; the fields are: ${Object.keys(object?.properties ?? {}).join(", ")}`,
      );
    });
  };

  const ofValue = (declared: Schema, value: unknown, path: string): Entry[] => {
    // As for any tool, null for a field that cannot be null is the same as leaving it out.
    if (value === null && !isNullable(declared)) return [];
    const whole = declared.anyOf?.[0] ?? declared;
    const objects = isFile(whole) ? [] : whole.additionalProperties ? [whole] : objectsOf(declared, root);
    if (objects.length && isObject(value)) return ofObject(objects, value, `${path}.`);
    const isList = !!whole.items && value !== null;
    const inRows = [...names.keys()].filter((each) => each.startsWith(`${pathOf(path)}.`));
    if (isList && whole.items && inRows.length)
      return ofRows(whole.items, [value].flat(), path, inRows).map((entry) => ({ ...entry, list: pathOf(path) }));
    const field = (isList && memberSchema(whole, "")) || whole;
    const values = (isList ? [value].flat() : [value]).map((each) => (isFile(field) ? fileOf(each) : textOf(each)));
    if (values.every((each) => each !== undefined))
      return [entryAt(path, { field, values, isList, isNull: value === null, ...(isList && { list: pathOf(path) }) })];
    return refuse(path, isFile(field) ? fileAdvice : "is not a value that a control can hold");
  };

  /** The agent's rows replace the form's, so no row keeps a value of the one that was in its place. */
  const ofRows = (item: Schema, rows: unknown[], path: string, inRows: string[]): Entry[] => {
    const numberOf = (each: string) => Number(each.slice(pathOf(path).length).split(".")[1]);
    const isNumbered = inRows.some((each) => numberOf(each) >= 0);
    const byRow = rows.map((row, at) => ofValue(item, row, isNumbered ? `${path}[${at}]` : path));
    if (byRow.some((row) => !row.length)) return refuse(path, "has an empty item, which a form cannot send");
    const given = byRow.flat();
    const others = inRows.filter((each) => !given.some(({ name }) => pathOf(name) === each));
    const sent = (each: string) => (!isNumbered ? rows.length : numberOf(each) < rows.length ? Infinity : 0);
    const leftOut = others.map((each) => entryAt(each, { leftOut: sent(each) }));
    if (!rows.length) return [...leftOut, entryAt(path, { isList: true })];
    if (isNumbered) return [...given, ...leftOut];
    if (given.some(({ isList }) => isList))
      return refuse(path, "has a list in a row, and the form's rows have no numbers");
    const columns = [...new Map(given.map((cell) => [cell.name, cell])).values()].map((cell) => {
      const values = byRow.map((row) => row.find(({ name }) => name === cell.name)?.values[0] ?? "");
      return { ...cell, values, isList: true, isNull: false, isColumn: true };
    });
    return [...columns, ...leftOut];
  };

  return [ofObject([root], input, ""), faults];
}

/**
 * Returns a form's data as it is sent for an agent: without the rows and empty controls that its lists do not reach, and
 * with word of each value that a form cannot tell from none. A list that the person has changed is theirs.
 */
export function dataFor(whole: FormData, entries: Entry[], changed: string[] = []): FormData {
  const data = new FormData();
  const isPersons = ({ list }: Entry) => changed.some((name) => `${pathOf(name)}.`.startsWith(`${list}.`));
  const seen = new Map<string, number>();
  for (const [name, value] of whole) {
    const at = seen.get(name) ?? 0;
    seen.set(name, at + 1);
    const entry = entries.find((each) => each.list && (each.name === name || (each.isList && each.list === name)));
    if (!entry || isPersons(entry) || !isSpare(entry, value, at)) data.append(name, value);
  }
  for (const entry of entries) {
    const { name, field, values, isList, isNull, leftOut } = entry;
    const isEmptied = isList
      ? !values.length && !data.has(name) && !isPersons(entry)
      : field.type === "boolean"
        ? !data.has(name)
        : values[0] === "" && !isNull && !data.get(name);
    if (isEmptied && leftOut === undefined) data.append(untickedControl, name);
  }
  return data;
}

function isSpare({ values, isList, isColumn, leftOut }: Entry, value: string | File, at: number): boolean {
  if (leftOut !== undefined) return at >= leftOut;
  if (isColumn) return at >= values.length;
  return isList && value === "" && (at >= values.length || !values.includes(""));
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
