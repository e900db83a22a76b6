import css from "./confirm.css";
import { isTyping, mayGoOnTyping, watchForStrayKeys } from "./confirm-keys.ts";
import type { Approval, ConfirmWords, Result } from "./contract.ts";
import { meta, warnOnce } from "./document.ts";
import { routeURL } from "./request.ts";
import { cancelled, failure } from "./result.ts";
import { fieldSchema, isFile, memberSchema, type Schema, type Spec } from "./spec.ts";
import { state } from "./state.ts";
import { sleep } from "./wait.ts";

/**
 * Asks the person, by the application's function or by a dialog. Only the answer true approves the call. It returns the
 * call's result if the call must not be sent.
 */
export async function confirm(spec: Spec, input: unknown, signal?: AbortSignal): Promise<Result | undefined> {
  if (signal?.aborted) return cancelled();
  const ask = state.settings.confirm ?? askByDialog;
  const { name: tool, title, description } = spec;
  const labelled = state.parts.labelled?.(spec, input) ?? input;
  const shown = spec.takesFiles ? withFilesNamed(labelled, spec.inputSchema) : labelled;
  const address = routeURL("call/", tool);
  let answer: unknown;
  state.approvalsAwaited++;
  try {
    answer = await ask({ tool, title, description, input, shown, signal });
  } finally {
    state.approvalsAwaited--;
  }
  if (answer === true && address === routeURL("call/", tool)) return;
  if (signal?.aborted) return cancelled();
  if (answer === true || answer === unanswered) {
    const message = "The page changed while the person was being asked, and nothing was done.";
    return failure("CONFLICT", `${message} Check that the call is still right, then make it again.`);
  }
  return failure("DECLINED", "The person declined, and nothing was done. Ask them before trying again.");
}

/** The dialog's answer when the page has removed it. */
const unanswered = Symbol();
/** The dialog's answer when it has given way to the person's typing. */
const interrupted = Symbol();

/** Asks one question at a time, and only while the person is not typing. */
async function askByDialog(approval: Approval): Promise<boolean | symbol> {
  while (!approval.signal?.aborted) {
    const mustWait = isTyping() || document.querySelector("dialog.webmcp-confirm:modal");
    const answer = mustWait
      ? await sleep(50).then(() => interrupted)
      : await show(dialogFor(approval), approval.signal);
    if (answer !== interrupted) return answer;
  }
  return false;
}

function withFilesNamed(value: unknown, schema: Schema | undefined): unknown {
  if (!value || typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map((item) => withFilesNamed(item, memberSchema(schema, "")));
  if (isFile(schema)) {
    const { name, data, text } = value as Record<string, unknown>;
    const base64 = `${data}`.replace(/^data:.*,|[=\s]/g, "");
    return `${name} (${data ? Math.floor(base64.length * 0.75) : new Blob([`${text ?? ""}`]).size} B)`;
  }
  const members = Object.entries(value).map(([key, member]) => [
    key,
    withFilesNamed(member, memberSchema(schema, key)),
  ]);
  return Object.fromEntries(members);
}

function wordsOfPage(): ConfirmWords {
  try {
    return state.settings.confirmWords ?? JSON.parse(meta("webmcp-confirm-words") ?? "{}") ?? {};
  } catch (error) {
    warnOnce(`webmcp-confirm-words is not JSON: ${error}`);
    return {};
  }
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

function dialogFor({ tool, title, description, shown }: Approval): HTMLDialogElement {
  const words = wordsOfPage();
  const translations = new Map(Object.entries(words.texts ?? {}));
  const translate = (text: string): string => translations.get(text) ?? text;
  const heading = (words.heading ?? "Allow the agent to run “{title}”?").replace("{title}", () =>
    translate(title ?? tool),
  );
  const dialog = append(document.body, "dialog");
  dialog.className = "webmcp-confirm";
  dialog.role = "alertdialog";
  dialog.ariaLabel = heading;
  dialog.ariaDescription = translate(description);
  append(dialog, "h2", heading);
  append(dialog, "p", translate(description));
  const list = append(dialog, "dl");
  const spec = state.specs.get(tool);
  for (const [name, value] of Object.entries(typeof shown === "object" ? (shown ?? {}) : { input: shown })) {
    const fieldTitle = fieldSchema(spec?.callSchema ?? spec?.inputSchema, name)?.title;
    append(list, "dt", revealHiddenCharacters(translate(fieldTitle ?? name)));
    append(list, "dd", revealHiddenCharacters(value));
  }
  const form = append(dialog, "form");
  form.method = "dialog";
  append(form, "button", words.decline ?? "Decline").autofocus = true;
  append(form, "button", words.allow ?? "Allow").value = "allow";
  // The second click of a double click was meant for the page, or for the question before.
  form.onclick = ({ detail }) => detail < 2;
  return dialog;
}

function show(dialog: HTMLDialogElement, signal: AbortSignal | undefined): Promise<boolean | symbol> {
  // A constructed sheet needs no allowance in a Content-Security-Policy.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  document.adoptedStyleSheets.push(sheet);
  const focused = document.activeElement as HTMLElement | null;
  const isAtKeyboard = mayGoOnTyping();
  dialog.showModal();

  return new Promise((answer) => {
    const open = new AbortController();
    const finish = (outcome: boolean | symbol): void => {
      open.abort();
      removal.disconnect();
      // Closing gives the focus back, unless the page has removed the dialog.
      if (dialog.isConnected) dialog.close();
      else if (document.activeElement === document.body) focused?.focus();
      dialog.remove();
      document.adoptedStyleSheets = document.adoptedStyleSheets.filter((other) => other !== sheet);
      answer(outcome);
    };
    const answered = (): void => finish(dialog.returnValue === "allow" || (dialog.open ? unanswered : false));
    // A router that swaps the body removes the dialog without closing it.
    const removal = new MutationObserver(() => dialog.isConnected || answered());
    removal.observe(document, { childList: true, subtree: true });
    signal?.addEventListener("abort", answered, { signal: open.signal });
    dialog.addEventListener("close", answered, { signal: open.signal });
    if (!isAtKeyboard) return;
    dialog.tabIndex = -1;
    dialog.focus(); // A space or Enter then presses no button.
    watchForStrayKeys(dialog, () => finish(interrupted));
  });
}
