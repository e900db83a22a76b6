// A form that has no handler of its own on the server is sent to the tool's route as JSON, so this module reads its
// controls as FormHandler would. The rules are those of webmcp/internal/form, and a test holds the two to one table.

import { postedValues, untickedNames } from "./form-controls.ts";
import { isFile, memberSchema, type Schema, type Spec } from "./spec.ts";
import type { Values } from "./state.ts";

/** Returns the tool's input that a form stands for. Text that does not fit its field stays, for the server to explain. */
export function readForm(spec: Spec, form: HTMLFormElement, submitter?: HTMLElement | null): Values {
  const posted = postedValues(form, submitter);
  const schema = spec.callSchema ?? spec.inputSchema;
  return readObject(schema, "", {
    definitions: schema.$defs,
    posted,
    whole: new FormData(form, submitter),
    unticked: untickedNames(form, posted),
  });
}

interface Controls {
  definitions: Schema["$defs"];
  posted: URLSearchParams;
  /** The same values, and the files. */
  whole: FormData;
  unticked: string[];
}

function readObject(schema: Schema, prefix: string, controls: Controls): Values {
  const members = Object.keys(schema.properties ?? {}).map((key) => [key, readField(schema, key, prefix, controls)]);
  return Object.fromEntries(members.filter(([, value]) => value !== undefined));
}

/** Returns undefined for a field that is absent. */
function readField(object: Schema, key: string, prefix: string, controls: Controls): unknown {
  const { posted, whole, unticked } = controls;
  const name = prefix + key;
  const field = memberSchema(object, key) ?? {};
  const required = object.required?.includes(key);
  const nullable = !!object.properties?.[key]?.anyOf?.some(({ type }) => type === "null");
  const zone = posted.get("webmcp-zone") || "UTC";
  const chosen = whole.getAll(name).filter((value) => value instanceof File && value.name);
  if (isFile(field)) return chosen.at(-1);
  if (isFile(memberSchema(field, ""))) return required || chosen.length ? chosen : undefined;
  const objects = objectsOf(object.properties?.[key], controls);
  if (objects[0]) {
    const filled = [...whole].some(
      ([control, value]) => (value instanceof File ? value.name : value) && control.startsWith(`${name}.`),
    );
    // The first field of a union's member is its tag.
    const tagged = objects.find(({ properties = {} }) => {
      const [tag = ""] = Object.keys(properties);
      return properties[tag]?.enum?.includes(posted.get(`${name}.${tag}`));
    });
    // A type that contains itself is entered only as far as its controls go.
    const isEntered = filled || (required && field.properties && !objects[1]);
    return isEntered ? readObject(tagged ?? objects[0], `${name}.`, controls) : undefined;
  }
  const texts = posted.getAll(name);
  if (field.items) {
    const item = memberSchema(field, "") ?? {};
    const items = texts.filter(Boolean).map((text) => readScalar(item, text, zone));
    return required || items.length ? items : undefined;
  }
  const text = texts.at(-1);
  if (text === undefined) {
    const mustBeSaid = !nullable && (required || field.default !== undefined);
    return field.type === "boolean" && (mustBeSaid || unticked.includes(name)) ? false : undefined;
  }
  if (text || (required && field.type === "string")) return readScalar(field, text, zone);
  return nullable ? null : undefined;
}

/** Returns the objects that a value may be: itself, the one that it refers to, or the members of a union. */
function objectsOf(schema: Schema | undefined, controls: Controls): Schema[] {
  const target = controls.definitions?.[schema?.$ref?.replace("#/$defs/", "") ?? ""] ?? schema;
  return target?.properties ? [target] : (target?.anyOf ?? []).flatMap((choice) => objectsOf(choice, controls));
}

function readScalar({ type, format }: Schema, text: string, zone: string): unknown {
  if (type === "boolean" && /^(on|true|1|off|false|0)$/.test(text)) return /on|true|1/.test(text);
  if ((type === "integer" || type === "number") && /^-?(\d+|\d*\.\d+)(e[-+]?\d+)?$/i.test(text)) {
    const number = Number(text);
    // The server reads a string of digits exactly, where JavaScript would round it.
    return (type === "number" ? Number.isFinite(number) : Number.isSafeInteger(number)) ? number : text;
  }
  const [, date, clock = "00:00", seconds = ":00"] =
    /^(\d{4}-\d\d-\d\d)?(?:(?:^|T)(\d\d:\d\d)(:\d\d(?:\.\d+)?)?)?$/.exec(text) ?? [];
  if (format === "date-time" && date) return withOffset(`${date}T${clock}${seconds}`, zone) ?? text;
  if (format === "time" && /^\d\d:\d\d(:[\d.]+)?$/.test(text)) return clock + seconds + offsetAt(Date.now(), zone);
  return text.replaceAll("\r\n", "\n");
}

/** Completes a local date and time with the offset that the zone has at that moment. */
function withOffset(local: string, zone: string): string | undefined {
  const asIfUTC = Date.parse(`${local}Z`);
  if (Number.isNaN(asIfUTC)) return;
  // The first guess can be on the wrong side of a change of the clocks.
  return local + offsetAt(Date.parse(local + offsetAt(asIfUTC, zone)), zone);
}

function offsetAt(instant: number, timeZone: string): string {
  const written = new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" }).format(instant);
  return /GMT(?!\+00:00)([-+]\d\d:\d\d)/.exec(written)?.[1] ?? "Z";
}

/** Lays an agent's input over what its form holds. An empty control adds nothing, so its field is still missing. */
export function overlay(inForm: unknown, given: unknown): unknown {
  if (!isObject(inForm) || !(given === undefined || isObject(given))) return given === undefined ? inForm : given;
  const members = new Map(Object.entries(given ?? {}));
  for (const [key, value] of Object.entries(inForm)) {
    if (value !== "") members.set(key, overlay(value, members.get(key)));
  }
  return Object.fromEntries(members);
}

function isObject(value: unknown): value is Values {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Blob);
}
