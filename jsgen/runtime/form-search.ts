import { warnOnce } from "./document.ts";
import { elementsOf, specOf } from "./form-controls.ts";
import { state } from "./state.ts";

/** Returns the forms of this bundle's tools, looking in open shadow roots too. */
export function findToolForms(root: ParentNode = document): HTMLFormElement[] {
  const forms = [...root.querySelectorAll<HTMLFormElement>("form[toolname]")].filter(specOf);
  for (const { shadowRoot } of root.querySelectorAll("*")) {
    if (shadowRoot instanceof ShadowRoot) forms.push(...findToolForms(shadowRoot));
  }
  return forms;
}

/** Warns when an agent has called a form tool whose form no script outside it can reach. */
export function warnIfOutOfReach({ toolName = "" }: Event & { toolName?: string }): void {
  if (!state.specs.get(toolName)?.form || findToolForms().some((form) => specOf(form)?.name === toolName)) return;
  warnOnce(`The form "${toolName}" is in a closed shadow root, so an agent cannot be given its result. Open the root.`);
}

export function warnOfSubmitButtons(form: HTMLFormElement): void {
  const name = form.getAttribute("toolname");
  const buttons = elementsOf(form).filter(({ type }) => type === "submit");
  if (buttons.length > 1 && form.hasAttribute("toolautosubmit")) {
    warnOnce(
      `The form "${name}" has several submit buttons, and an agent always uses the first. Make the choice a field.`,
    );
  }
}
