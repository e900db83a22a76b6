import type { Approval, ConfirmWords } from "../../core/contract.ts";
import { fieldSchema, type Spec } from "../../core/spec.ts";
import { sleep } from "../../core/wait.ts";
import { isClicking } from "../../page/activity.ts";
import { question as asking } from "../../page/focus.ts";
import { isInHiddenFrame } from "../../page/frames.ts";
import type { Runtime } from "../../page/runtime.ts";
import { append, revealHiddenCharacters, translate, wordsOf } from "../../page/words.ts";
import css from "./dialog.css";
import { dropAftermath, takeEvents } from "./events.ts";
import { isPageInUse, openBeside, openInFront, type Placed } from "./place.ts";

interface Extras {
  /** The person has approved another question for this call, which no longer holds. */
  hasChanged?: boolean;
  /** Holds controls that belong to the form with formId. */
  controls?: HTMLElement;
}

type Answer = boolean | typeof unanswered | typeof unseen;

export const formId = "webmcp-confirm-form";

/** The dialog's answer when the page has removed it. */
export const unanswered = "unanswered";
/** The dialog's answer when it is in a frame that the person cannot see. */
export const unseen = "unseen";

/** Asks one question at a time, and not while the person is clicking. */
export async function askByDialog(runtime: Runtime, approval: Approval, extras: Extras): Promise<Answer> {
  for (; !approval.signal?.aborted; await sleep(50)) {
    if (isInHiddenFrame()) return unseen;
    if (!isClicking() && !asking().dialog)
      return show(dialogFor(runtime, approval, extras), wordsOf(runtime), approval.signal);
  }
  return false;
}

function dialogFor(
  runtime: Runtime,
  { tool, title, description, shown, question }: Approval,
  extras: Extras,
): HTMLDialogElement {
  const words = wordsOf(runtime);
  const heading = (words.heading ?? "Allow the agent to run “{title}”?").replace("{title}", () =>
    translate(words, title ?? tool),
  );
  const text = question ? revealHiddenCharacters(question.text) : translate(words, description);
  const notice = extras.hasChanged ? (words.changed ?? "This has changed since you were asked.") : "";
  const dialog = document.createElement("dialog");
  dialog.className = "webmcp-confirm";
  dialog.role = "alertdialog";
  dialog.ariaLabel = heading;
  dialog.ariaDescription = `${notice} ${text}`.trim();
  append(dialog, "h2", heading);
  if (notice) append(append(dialog, "p"), "strong", notice);
  append(dialog, "p", text);
  if (!question) listInput(append(dialog, "dl"), words, runtime.specs.get(tool), shown);
  if (extras.controls) dialog.append(extras.controls);
  const form = append(dialog, "form");
  form.method = "dialog";
  form.id = formId;
  // Enter in a control presses the first button that submits, so this one does not.
  const decline = append(form, "button", words.decline ?? "Decline");
  decline.type = "button";
  append(form, "button", question?.allow ? revealHiddenCharacters(question.allow) : (words.allow ?? "Allow")).value =
    "allow";
  return dialog;
}

function listInput(list: HTMLElement, words: ConfirmWords, spec: Spec | undefined, shown: unknown): void {
  for (const [name, value] of Object.entries(typeof shown === "object" ? (shown ?? {}) : { input: shown })) {
    const fieldTitle = fieldSchema(spec?.callSchema ?? spec?.inputSchema, name)?.title;
    append(list, "dt", revealHiddenCharacters(translate(words, fieldTitle ?? name)));
    append(list, "dd", revealHiddenCharacters(value));
  }
}

function show(dialog: HTMLDialogElement, words: ConfirmWords, signal: AbortSignal | undefined): Promise<Answer> {
  // A constructed sheet needs no allowance in a Content-Security-Policy.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  document.adoptedStyleSheets.push(sheet);
  asking().dialog = dialog;

  return new Promise((answer) => {
    const open = new AbortController();
    let placed: Placed | undefined;
    const finish = (outcome: Answer): void => {
      if (open.signal.aborted) return;
      dropAftermath(outcome === unanswered && !!dialog.querySelector("input"), typeof outcome === "boolean");
      removal.disconnect();
      clearInterval(visibility);
      placed?.close();
      open.abort();
      asking().dialog = undefined;
      document.adoptedStyleSheets = document.adoptedStyleSheets.filter((other) => other !== sheet);
      answer(outcome);
    };
    // A router that swaps the body removes the dialog without closing it.
    const removal = new MutationObserver(() => dialog.isConnected || finish(unanswered));
    removal.observe(document, { childList: true, subtree: true });
    const visibility = setInterval(() => (isInHiddenFrame() ? finish(unseen) : placed?.follow?.()), 100);
    signal?.addEventListener("abort", () => finish(unanswered), { signal: open.signal });
    dialog.addEventListener("close", () => finish(dialog.returnValue === "allow"), { signal: open.signal });
    takeEvents(dialog, finish, (event) => placed?.onEvent?.(event), open.signal);
    const mistake = dialog.querySelector<HTMLElement>("[aria-invalid=true]");
    placed = isPageInUse(!!mistake) ? openBeside(dialog, words) : openInFront(dialog, mistake);
    dialog.scrollTop = 0;
    dialog.querySelector(":focus[aria-invalid=true]")?.scrollIntoView({ block: "center" });
  });
}
