// Takes each form's tool over from the browser, whose own would round numbers and lose much of the declaration.

import { describeChoices, schemaAt } from "./choices.ts";
import { warnOnce } from "./document.ts";
import { controlsOf, optionsOf, zoneControl } from "./form-controls.ts";
import { readScalar } from "./form-input.ts";
import { findHost } from "./host.ts";
import { tidy } from "./label.ts";
import { schedule, scheduleSoon } from "./reconcile.ts";
import { activeScopes } from "./scopes.ts";
import type { Schema, Spec } from "./spec.ts";
import { state } from "./state.ts";
import { unshadowed } from "./unshadowed.ts";

/** A form that the bundle has taken over has this in the place of toolname. */
const claimed = "data-webmcp-form";

/** Keeps a form's tool in the list while its form is in the page, and adds what only the form knows to its schema. */
export function forms(offered: Spec[]): Spec[] {
  const found = claimForms();
  return offered.flatMap((spec) => {
    const form = found.get(spec.name);
    if (!form) return spec.form ? [] : [spec];
    const inputSchema = schemaWithin(form, spec.inputSchema);
    const description = spec.form === "review" ? `${spec.description} ${reviewNotice}` : spec.description;
    return [{ ...spec, description, inputSchema, version: spec.version + JSON.stringify(inputSchema) }];
  });
}

const reviewNotice = "This only fills in the form. The call waits until the person submits it, so ask them to.";

/** Returns the form of each tool that has one. */
export function claimForms(): Map<string, HTMLFormElement> {
  const found = new Map<string, HTMLFormElement>();
  // A form that the browser has made a tool of is taken over at once, even in a shadow root that is not yet known.
  findHost()?.addEventListener?.("toolchange", schedule);
  for (const element of findForms(document)) {
    const form = unshadowed(element);
    const name = form.getAttribute("toolname") ?? form.getAttribute(claimed) ?? "";
    const isLeftToBrowser = form.hasAttribute("data-webmcp-manual") && "agentInvoked" in SubmitEvent.prototype;
    if (!state.specs.get(name)?.form || isLeftToBrowser) continue;
    if (form.hasAttribute("toolname")) {
      form.setAttribute(claimed, name);
      form.removeAttribute("toolname");
    }
    const earlier = found.get(name);
    if (!earlier) {
      found.set(name, element);
      continue;
    }
    const [rank, earlierRank] = [rankOf(element, name), rankOf(earlier, name)];
    if (rank > earlierRank) found.set(name, element);
    else if (rank === earlierRank && rank >= ranks.shown)
      warnOnce(`Several forms are the tool "${name}". An agent gets the first.`);
  }
  return found;
}

const ranks = { inClosedDialog: -2, hidden: -1, shown: 0, inFirstScope: 1 };

/**
 * Orders the forms that name one tool, of which the highest is the tool's. A form in a later one of the tool's active
 * scopes ranks higher, since that is the scope whose values any other tool would get.
 */
function rankOf(form: HTMLFormElement, tool: string): number {
  if (unshadowed(form).closest("dialog:not([open])")) return ranks.inClosedDialog;
  const scopes = state.specs.get(tool)?.scopes;
  const around = scopes
    ? activeScopes().findLastIndex(
        ([scope, from]) => scopes.includes(scope) && from instanceof Element && unshadowed(from).contains(form),
      )
    : -1;
  if (around >= 0) return ranks.inFirstScope + around;
  return unshadowed(form).closest("[hidden]") ? ranks.hidden : ranks.shown;
}

/** The core notices forms that come and go in the document. This follows their controls, and shadow roots. */
let observer: MutationObserver | undefined;

function findForms(root: Document | ShadowRoot): HTMLFormElement[] {
  observer ??= new MutationObserver(scheduleSoon);
  observer.observe(root, {
    subtree: true,
    childList: true,
    attributeFilter: ["disabled", "toolname", "tooldescription"],
  });
  // A framework that reuses the element for another form removes tooldescription, and knows nothing of the claim.
  const found = [...root.querySelectorAll<HTMLFormElement>("form[tooldescription]")];
  for (const { shadowRoot } of root.querySelectorAll("*")) {
    if (shadowRoot instanceof ShadowRoot) found.push(...findForms(shadowRoot));
  }
  return found;
}

/** Copies a declared schema, with the options of the form's lists, and without the fields that hidden controls fill. */
function schemaWithin(form: HTMLFormElement, declared: Schema): Schema {
  const schema = structuredClone(declared);
  const all = controlsOf(form);
  for (const name of new Set(all.map((control) => control.name))) {
    const field = schemaAt(schema, name);
    if (!field) continue;
    const controls = all.filter((control) => control.name === name);
    const options = optionsOf(controls)?.filter(({ value }) => value);
    const lacksZone = /time$/.test(field.format ?? "") && !all.some((control) => control.name === zoneControl);
    if (lacksZone && controls.some(({ type }) => /time/.test(type))) {
      warnOnce(`The time that a person enters in "${name}" is read as UTC. Give its form a ${zoneControl} control.`);
    }
    if (controls.every(({ type }) => type === "hidden")) {
      if (schema.properties?.[name]?.type !== "array") omit(schema, name);
    } else if (field.format === "date-time" && controls.every(({ type }) => type === "date")) {
      field.format = "date";
    } else if (options?.length && !field.enum && field.type !== "boolean") {
      const labels = new Map(options.map(({ value, label }) => [value, tidy(label) === value ? "" : tidy(label)]));
      const choices = [...labels].map(([value, label]) => ({ value: readScalar(field, value, "UTC"), label }));
      Object.assign(field, describeChoices(field, choices));
    }
  }
  return schema;
}

function omit(root: Schema, path: string): void {
  const [, outer, key = path] = Object.hasOwn(root.properties ?? {}, path) ? [] : (/(.*)\.(.*)/.exec(path) ?? []);
  const object = (outer ? schemaAt(root, outer) : root) ?? {};
  delete object.properties?.[key];
  if (object.required) object.required = object.required.filter((name) => name !== key);
}
