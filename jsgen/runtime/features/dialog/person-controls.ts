// The dialog's controls for the fields that only the person fills in.

import type { Fault } from "../../core/contract.ts";
import { fieldSchema, isFile, memberSchema, type Schema, type Spec, type Values } from "../../core/spec.ts";
import type { Runtime } from "../../page/runtime.ts";
import { append, revealHiddenCharacters, translate, wordFault, wordsOf } from "../../page/words.ts";
import { formId } from "./dialog.ts";

type Control = HTMLInputElement | HTMLSelectElement;

export interface Controls {
  element: HTMLElement;
  /** Returns what the person has entered, without the fields that they left empty. */
  read(): Values;
  /** Shows each fault beside its field, in place of those shown before. */
  blame(faults: Fault[]): void;
}

export function controlsFor(runtime: Runtime, spec: Spec): Controls {
  const words = wordsOf(runtime);
  const element = document.createElement("div");
  const fields = (spec.personFields ?? []).map((name, i) => {
    const declared = fieldSchema(spec.callSchema, name);
    const whole = memberSchema(spec.callSchema, name) ?? {};
    const schema = whole.items ?? whole;
    const label = append(element, "label", translate(words, declared?.title ?? name));
    const control = controlFor(runtime, label, spec, name, schema);
    control.name = name;
    control.multiple = !!whole.items;
    control.required = !!spec.callSchema?.required?.includes(name) && schema.type !== "boolean";
    control.setAttribute("form", formId);
    const fault = append(element, "p");
    fault.id = `${formId}-${i}`;
    control.setAttribute("aria-describedby", fault.id);
    return { name, schema, control, fault };
  });
  return {
    element,
    read: () => {
      const entries = fields.map(({ name, schema, control }) => [name, valueIn(control, schema)]);
      return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
    },
    blame: (faults) => {
      for (const { name, control, fault } of fields) {
        const own = faults.filter(({ path }) => isWithin(path, name));
        fault.textContent = own.map((each) => wordFault(words, each)).join(" ");
        control.ariaInvalid = `${own.length > 0}`;
      }
    },
  };
}

export function isWithin(path: string, field: string): boolean {
  return path === field || path.startsWith(`${field}.`) || path.startsWith(`${field}[`);
}

const inputTypes: Record<string, string> = { date: "date", "date-time": "datetime-local", email: "email", uri: "url" };

function controlFor(runtime: Runtime, label: HTMLElement, spec: Spec, name: string, schema: Schema): Control {
  const words = wordsOf(runtime);
  const options = runtime.hooks.choicesOf?.(spec, name) ?? schema.enum?.map((value) => ({ value, label: "" }));
  if (options) {
    const select = append(label, "select");
    if (!memberSchema(spec.callSchema, name)?.items) select.add(new Option());
    for (const { value, label } of options) {
      select.add(new Option(revealHiddenCharacters(translate(words, label || `${value}`)), `${value}`));
    }
    select.value = `${schema.default ?? ""}`;
    return select;
  }
  const input = append(label, "input");
  if (isFile(schema)) input.type = "file";
  else if (schema.type === "boolean") input.type = "checkbox";
  else input.type = spec.secrets?.includes(name) ? "password" : (inputTypes[`${schema.format}`] ?? "text");
  input.checked = schema.default === true;
  if (schema.type === "integer") input.inputMode = "numeric";
  if (schema.type === "number")
    Object.assign(input, { type: input.type === "text" ? "number" : input.type, step: "any" });
  return input;
}

function valueIn(control: Control, schema: Schema): unknown {
  if (control instanceof HTMLInputElement && control.type === "checkbox") return control.checked;
  const all =
    control instanceof HTMLSelectElement
      ? [...control.selectedOptions].map(({ value }) => value)
      : [...(control.files ?? [control.value])];
  const values = all.filter((value) => value).map((value) => (value instanceof File ? value : typed(value, schema)));
  return control.multiple && values.length ? values : values[0];
}

/** What is not a number that JavaScript can hold stays text, for the server to read or to refuse. */
function typed(text: string, { type, format }: Schema): unknown {
  if (format === "date-time") return new Date(text).toJSON() ?? text;
  if (type === "boolean") return text === "true";
  const isExact = type === "integer" ? /^\s*-?\d{1,15}\s*$/.test(text) : type === "number" && Number.isFinite(+text);
  return isExact ? +text : text;
}
