import { memberSchema, type Schema, type Spec } from "./spec.ts";
import { state, type Values } from "./state.ts";

export type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

// A form's own properties are hidden by controls named "action" or "elements", so these modules avoid them.

/** Returns the tool that a form stands for, if it is one of this bundle's form tools. */
export function specOf(form: Element | null | undefined): Spec | undefined {
  const spec = state.specs.get(form?.getAttribute("toolname") ?? "");
  return spec?.form ? spec : undefined;
}

export function formSelector(name: string): string {
  return `form[toolname="${name}"]`;
}

/** Returns a form's buttons and controls, including those that name it from outside. */
export function elementsOf(form: HTMLFormElement): Control[] {
  return [...Reflect.get(HTMLFormElement.prototype, "elements", form)] as Control[];
}

/** Returns what the form would post, without its files. */
export function postedValues(form: HTMLFormElement, submitter?: HTMLElement | null): URLSearchParams {
  const entries = [...new FormData(form, submitter)];
  return new URLSearchParams(entries.filter((entry): entry is [string, string] => typeof entry[1] === "string"));
}

/** Arranges posted values as the tool's input, for the page's events. A control such as a CSRF token is left out. */
export function inputOf(schema: Schema, posted: URLSearchParams, prefix = ""): Values {
  const members: [string, unknown][] = [];
  for (const key of Object.keys(schema.properties ?? {})) {
    const field = memberSchema(schema, key);
    const values = posted.getAll(prefix + key);
    if (field?.properties) {
      const inner = inputOf(field, posted, `${prefix}${key}.`);
      if (Object.keys(inner).length) members.push([key, inner]);
    } else if (values.length) {
      members.push([key, field?.type === "array" ? values : values.at(-1)]);
    }
  }
  return Object.fromEntries(members);
}

/** Names the checkboxes that post nothing, which the server could not otherwise tell from fields with no control. */
export function untickedNames(form: HTMLFormElement, posted: URLSearchParams): string[] {
  return elementsOf(form)
    .filter((control) => control.matches("[type=checkbox][name]:enabled") && !posted.has(control.name))
    .map(({ name }) => name);
}
