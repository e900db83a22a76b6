import { unshadowed } from "../../page/unshadowed.ts";

export type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

/** Returns a form's controls and submit buttons, including those that name it from outside. */
export function controlsOf(form: HTMLFormElement): Control[] {
  const elements = [...unshadowed(form).elements] as Control[];
  return elements.filter(({ type }) => type && !/^(button|reset|fieldset|output)$/.test(type));
}

/** Reports whether a person could change a control, or press a button. */
export function isUsable(control: Control): boolean {
  return !control.matches(":disabled,[readonly],[type=hidden]");
}

/** Reports whether a button does something other than its form does, as Cancel or Delete may. */
export function hasOwnPurpose(button: Element): boolean {
  return button
    .getAttributeNames()
    .some((name) => /^form(action|method|novalidate)$|hx-(get|post|put|patch|delete|action)$/.test(name));
}

/** Returns the button that sends a form for its tool. */
export function mainButton(form: HTMLFormElement): Control | undefined {
  const buttons = controlsOf(form).filter(({ type }) => type === "submit");
  return buttons.find((button) => !hasOwnPurpose(button)) ?? buttons[0];
}

export function isTickable(control: Control): control is HTMLInputElement {
  return control.type === "checkbox" || control.type === "radio";
}

/** Returns the values that some controls offer, with their labels, or nothing if one of them takes any text. */
export function optionsOf(controls: Control[]): { value: string; label: string }[] | undefined {
  const options = controls.filter(isUsable).map((control) => {
    if (control instanceof HTMLSelectElement) {
      const enabled = [...control.options].filter((option) => !option.matches(":disabled"));
      return enabled.map(({ value, label }) => ({ value, label }));
    }
    const label = (control.labels?.[0] ?? control).textContent ?? "";
    return isTickable(control) || control.type === "submit" ? [{ value: control.value, label }] : undefined;
  });
  return options.every((each) => each !== undefined) ? options.flat() : undefined;
}

export const zoneControl = "webmcp-zone";

/** Returns the time zone of the form's dates and times. */
export function zoneOf(data: FormData): string {
  return `${data.get(zoneControl) || "UTC"}`;
}
