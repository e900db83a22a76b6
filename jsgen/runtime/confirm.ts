import css from "./confirm.css";
import type { Approval } from "./contract.ts";
import type { Spec } from "./spec.ts";
import { state } from "./state.ts";

/** Asks the person, by the application's function or by a dialog. Only the answer true approves the call. */
export async function confirm(spec: Spec, input: unknown, signal: AbortSignal | undefined): Promise<boolean> {
  if (signal?.aborted) return false;
  const ask = state.settings.confirm ?? showDialog;
  return (await ask({ tool: spec.name, title: spec.title, description: spec.description, input, signal })) === true;
}

function append<Tag extends keyof HTMLElementTagNameMap>(
  parent: Element,
  tag: Tag,
  text = "",
): HTMLElementTagNameMap[Tag] {
  const child = parent.appendChild(document.createElement(tag));
  child.textContent = text;
  return child;
}

/** Spells out characters that are invisible or reorder text, which could disguise an argument. */
function revealHiddenCharacters(value: unknown): string {
  const text = typeof value === "string" ? value : JSON.stringify(value, null, 2);
  return text.replace(/[\u200b\u202a-\u202e\u2066-\u2069]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16)}`);
}

function showDialog({ tool, title, description, input, signal }: Approval): Promise<boolean> {
  const heading = `Allow the agent to run “${title ?? tool}”?`;
  const dialog = append(document.body, "dialog");
  dialog.className = "webmcp-confirm";
  dialog.role = "alertdialog";
  dialog.ariaLabel = heading;
  dialog.ariaDescription = description;
  append(dialog, "h2", heading);
  append(dialog, "p", description);
  const list = append(dialog, "dl");
  for (const [name, value] of Object.entries(typeof input === "object" ? (input ?? {}) : { input })) {
    append(list, "dt", revealHiddenCharacters(name));
    append(list, "dd", revealHiddenCharacters(value));
  }
  const form = append(dialog, "form");
  form.method = "dialog";
  append(form, "button", "Decline").autofocus = true;
  append(form, "button", "Allow").value = "allow";

  // A constructed sheet needs no allowance in a Content-Security-Policy.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  document.adoptedStyleSheets.push(sheet);
  dialog.showModal();

  return new Promise((answer) => {
    const finish = (): void => {
      signal?.removeEventListener("abort", finish);
      removal.disconnect();
      dialog.remove();
      document.adoptedStyleSheets = document.adoptedStyleSheets.filter((other) => other !== sheet);
      answer(dialog.returnValue === "allow");
    };
    // A router that swaps the body removes the dialog without closing it.
    const removal = new MutationObserver(() => dialog.isConnected || finish());
    removal.observe(document, { childList: true, subtree: true });
    signal?.addEventListener("abort", finish);
    dialog.addEventListener("close", finish);
  });
}
