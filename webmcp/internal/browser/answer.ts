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
  const dialog = document.querySelector<HTMLDialogElement>("dialog.webmcp-confirm:modal");
  const name = CSS.escape(tool);
  const asking =
    dialog ??
    document.querySelector<HTMLElement>(`form[data-webmcp-form="${name}"][data-webmcp-review]`) ??
    document.querySelector<HTMLElement>(`form[toolname="${name}"]:not([toolautosubmit]):tool-form-active`);
  if (!asking) return "";
  // biome-ignore lint/performance/useDomNodeTextContent: this is to be what the person sees, line by line
  const prompt: Prompt = { kind: dialog ? "dialog" : "form", text: asking.innerText.trim(), mistakes: [] };
  const controls = [...asking.querySelectorAll<HTMLInputElement | HTMLSelectElement>("input,select,textarea")];
  for (const control of controls) {
    const given = values?.[control.name];
    if (given) enter(control, given);
    if (dialog && (!control.validity.valid || (!given && control.ariaInvalid === "true")))
      prompt.mistakes.push(control.name);
  }
  if (action === "decline") dialog?.querySelector("button")?.click();
  if (action === "allow" && !prompt.mistakes.length) {
    asking.querySelector<HTMLElement>(dialog ? 'button[value="allow"]' : "button:not([type]),[type=submit]")?.click();
  }
  return JSON.stringify(prompt);
}

function enter(control: HTMLInputElement | HTMLSelectElement, given: (string | Upload)[]): void {
  if (control instanceof HTMLSelectElement) {
    for (const option of control.options) option.selected = given.includes(option.value);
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
