/** A file as Go writes it. */
interface Upload {
  name: string;
  mediaType: string;
  data?: string;
  text?: string;
}

interface Prompt {
  kind: "dialog" | "form";
  text: string;
  /** The person's fields that the dialog finds fault with, or that cannot be given these values. */
  mistakes: string[];
  /** Says which of the values have no place. If any has none, nothing is entered or pressed. */
  misfits: string[];
}

/**
 * Acts for the person if a call to the tool is waiting for them: it enters the values, and then presses a button unless
 * it is only to read. It returns the JSON of what was waiting, or "".
 */
export default function answer(
  tool: string,
  action: "read" | "allow" | "decline",
  values: Record<string, (string | Upload)[]> | null,
): string {
  const dialog = document.querySelector<HTMLDialogElement>("dialog.webmcp-confirm[open]");
  const name = CSS.escape(tool);
  const asking =
    dialog ??
    document.querySelector<HTMLElement>(`form[data-webmcp-form="${name}"][data-webmcp-review]`) ??
    document.querySelector<HTMLElement>(`form[toolname="${name}"]:not([toolautosubmit]):tool-form-active`);
  if (!asking) return "";
  // biome-ignore lint/performance/useDomNodeTextContent: this is to be what the person sees, line by line
  const prompt: Prompt = { kind: dialog ? "dialog" : "form", text: asking.innerText.trim(), mistakes: [], misfits: [] };
  const controls = [...asking.querySelectorAll<HTMLInputElement | HTMLSelectElement>("input,select,textarea")];
  prompt.misfits = Object.entries(values ?? {}).flatMap(([field, given]) => misfit(controls, field, given) ?? []);
  if (prompt.misfits.length) return JSON.stringify(prompt);
  for (const control of controls) {
    const given = values?.[control.name];
    if (given) enter(control, given);
    if (dialog && (!control.validity.valid || (!given && control.ariaInvalid === "true")))
      prompt.mistakes.push(control.name);
  }
  if (action === "decline") dialog?.querySelector("button")?.click();
  if (action === "allow" && !prompt.mistakes.length) {
    const buttons = [
      ...asking.querySelectorAll<HTMLElement>(dialog ? 'button[value="allow"]' : "button:not([type]),[type=submit]"),
    ];
    // This script runs on its own, so it cannot call the runtime's mainButton to pass over Cancel or Delete.
    (buttons.find((button) => !button.matches("[formaction],[formmethod],[formnovalidate]")) ?? buttons[0])?.click();
  }
  return JSON.stringify(prompt);
}

function misfit(
  controls: (HTMLInputElement | HTMLSelectElement)[],
  field: string,
  given: (string | Upload)[],
): string | undefined {
  const control = controls.find(({ name }) => name === field);
  if (!control) {
    const names = new Set(controls.filter(({ name, type }) => name && type !== "hidden").map(({ name }) => name));
    return `the person is not asked for "${field}"; their fields are ${JSON.stringify([...names])}`;
  }
  const takesFile = control.type === "file";
  if (given.some((value) => (typeof value === "object") !== takesFile))
    return `"${field}" takes ${takesFile ? "a" : "no"} file`;
  const isBox = control.type === "checkbox" && !control.hasAttribute("value");
  if (isBox && !/^(true|false|on)$/.test(`${given}`)) return `"${field}" takes true or false`;
  if (!(control instanceof HTMLSelectElement)) return;
  const unknown = given.find((value) => !optionFor(control, value));
  const choices = [...control.options]
    .filter(({ value }) => value)
    .map(({ value, text }) => (value === text ? value : `${value} (${text})`));
  return unknown === undefined ? undefined : `"${field}" has no choice "${unknown}"; it has ${choices.join(", ")}`;
}

/** Finds a choice by its value, or else by a label that no other has. */
function optionFor(select: HTMLSelectElement, given: string | Upload): HTMLOptionElement | undefined {
  const labelled = [...select.options].filter(({ text }) => text === given);
  return (
    [...select.options].find(({ value }) => value === `${given}`) ?? (labelled.length === 1 ? labelled[0] : undefined)
  );
}

function enter(control: HTMLInputElement | HTMLSelectElement, given: (string | Upload)[]): void {
  if (control instanceof HTMLSelectElement) {
    for (const option of control.options) option.selected = given.some((value) => optionFor(control, value) === option);
  } else if (control.type === "file") {
    const chosen = new DataTransfer();
    for (const { name, mediaType, data, text } of given as Upload[]) {
      const bytes = Uint8Array.from(atob(data ?? ""), (character) => character.charCodeAt(0));
      chosen.items.add(new File([bytes, text ?? ""], name, { type: mediaType }));
    }
    control.files = chosen.files;
  } else if (/checkbox|radio/.test(control.type)) {
    control.checked = given.includes("true") || given.includes(control.value);
  } else {
    control.value = `${given[0]}`;
  }
  control.ariaInvalid = null;
}
