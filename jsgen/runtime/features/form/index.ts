// Takes each form's tool over from the browser, whose own would round numbers and lose much of the declaration.

import { scheduleSoon, toolList } from "../../host/registration.ts";
import { watchActivity } from "../../page/activity.ts";
import { foremost } from "../../page/record.ts";
import type { Runtime } from "../../page/runtime.ts";
import { watchPresses } from "../dialog/doubt.ts";
import { claimForms } from "./claim.ts";
import { type Forms, runForm } from "./run.ts";
import { schemaWithin } from "./schema.ts";

const reviewNotice = "This only fills in the form. The call waits until the person submits it, so ask them to.";

export function install(runtime: Runtime, signal: AbortSignal): void {
  watchPresses();
  watchActivity();
  // The scopes feature notices forms that come and go in the document. This follows their controls, and shadow roots.
  const observer = new MutationObserver(scheduleSoon);
  signal.addEventListener("abort", () => observer.disconnect());
  const forms: Forms = { runtime, turns: new Map(), inReview: new Set() };

  // A form's tool is offered while its form is in the page, and its schema gains what only the form knows.
  runtime.hooks.offer.push((tools, listing) => {
    const found = claimForms(runtime, observer);
    return tools.flatMap((tool) => {
      if (!tool.form) return tool;
      const [form] = foremost(found.get(tool.name) ?? [], () => true);
      if (!form && listing !== "complete") return [];
      const inputSchema = form ? schemaWithin(form, tool.inputSchema, listing) : tool.inputSchema;
      const description = tool.form === "review" ? `${tool.description} ${reviewNotice}` : tool.description;
      return { ...tool, description, inputSchema, variant: JSON.stringify(inputSchema) };
    });
  });
  runtime.hooks.formsOf = ({ name, form }) => (form && claimForms(runtime, observer).get(name)) || [];
  // A form's tool that the bundle has not registered has no form here, and is called as any other.
  runtime.hooks.outer.push((spec, input, options, next) =>
    options.source === "agent" && spec.form && toolList().registrations.get(spec.name)?.tool.runtime === runtime
      ? runForm(forms, spec, input, options)
      : next(input),
  );
}
