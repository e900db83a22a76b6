import type { Approval, ConfirmWords } from "../../core/contract.ts";
import { fieldSchema, type Spec } from "../../core/spec.ts";
import { sleep } from "../../core/wait.ts";
import { isClicking, isTyping } from "../../page/activity.ts";
import { isInHiddenFrame } from "../../page/frames.ts";
import type { Runtime } from "../../page/runtime.ts";
import { append, revealHiddenCharacters, translate, wordsOf } from "../../page/words.ts";
import { ignoreStrayClicks } from "./clicks.ts";
import css from "./dialog.css";
import {
  dropRestOfTyping,
  keysGoElsewhere,
  markPlace,
  mayGoOnTyping,
  watchForFocus,
  watchForStrayKeys,
} from "./keys.ts";

interface Extras {
  /** The person has approved another question for this call, which no longer holds. */
  hasChanged?: boolean;
  /** Holds controls that belong to the form with formId. */
  controls?: HTMLElement;
}

type Answer = boolean | typeof unanswered | typeof unseen | typeof interrupted;

export const formId = "webmcp-confirm-form";

/** The dialog's answer when the page has removed it. */
export const unanswered = "unanswered";
/** The dialog's answer when it is in a frame that the person cannot see. */
export const unseen = "unseen";
/** The dialog's answer when it has given way to the person's typing. */
const interrupted = "interrupted";

/** Asks one question at a time, and only while the person is not typing or clicking. */
export async function askByDialog(runtime: Runtime, approval: Approval, extras: Extras): Promise<Answer> {
  while (!approval.signal?.aborted) {
    if (isInHiddenFrame()) return unseen;
    const mustWait = isTyping() || isClicking() || document.querySelector("dialog.webmcp-confirm[open]");
    const answer = mustWait
      ? await sleep(50).then((): Answer => interrupted)
      : await show(dialogFor(runtime, approval, extras), wordsOf(runtime), approval.signal);
    if (answer !== interrupted) return answer;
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
  const dialog = append(document.body, "dialog");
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
  decline.onclick = () => dialog.close();
  decline.autofocus = !extras.controls;
  append(form, "button", question?.allow ? revealHiddenCharacters(question.allow) : (words.allow ?? "Allow")).value =
    "allow";
  ignoreStrayClicks(dialog);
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
  const returnToPlace = markPlace();
  const isBeside = keysGoElsewhere();

  return new Promise((answer) => {
    const open = new AbortController();
    const finish = (outcome: Answer): void => {
      open.abort();
      removal.disconnect();
      clearInterval(visibility);
      if (outcome === unanswered && dialog.querySelector("input")) dropRestOfTyping();
      if (dialog.isConnected) dialog.close();
      dialog.remove();
      // Beside a frame, the dialog gives way because the person has left that frame.
      if (!(isBeside && outcome === interrupted)) returnToPlace(!!dialog.querySelector("input"));
      document.adoptedStyleSheets = document.adoptedStyleSheets.filter((other) => other !== sheet);
      answer(outcome);
    };
    const answered = (): void => finish(dialog.returnValue === "allow" || (dialog.open ? unanswered : false));
    // A router that swaps the body removes the dialog without closing it.
    const removal = new MutationObserver(() => dialog.isConnected || answered());
    removal.observe(document, { childList: true, subtree: true });
    const visibility = setInterval(() => isInHiddenFrame() && finish(unseen), 200);
    signal?.addEventListener("abort", answered, { signal: open.signal });
    dialog.addEventListener("close", answered, { signal: open.signal });
    const giveWay = (): void => finish(interrupted);
    if (isBeside) {
      openBeside(dialog);
      watchForFocus(dialog, giveWay, open.signal);
    } else {
      openInFront(dialog, words, giveWay);
    }
    // A long value scrolls by itself, so the keyboard must reach it.
    for (const value of dialog.querySelectorAll("dd")) if (value.scrollHeight > value.clientHeight) value.tabIndex = 0;
    dialog.scrollTop = 0;
    dialog.querySelector(":focus[aria-invalid=true]")?.scrollIntoView({ block: "center" });
  });
}

/** Shows the dialog without taking the focus. */
function openBeside(dialog: HTMLDialogElement): void {
  // Nothing outside a modal dialog of the page's own can be clicked.
  document.activeElement?.closest("dialog:modal")?.append(dialog);
  dialog.open = true;
}

function openInFront(dialog: HTMLDialogElement, words: ConfirmWords, giveWay: () => void): void {
  const mistake = dialog.querySelector<HTMLElement>("[aria-invalid=true]");
  if (!mayGoOnTyping(!!mistake)) {
    dialog.showModal();
    mistake?.focus();
    return;
  }
  const hint = words.keyboard ?? "To answer by keyboard, press F2 first.";
  dialog.ariaDescription += ` ${hint}`;
  dialog.querySelector("form")?.setAttribute("data-hint", hint);
  dialog.showModal();
  dialog.tabIndex = -1;
  dialog.focus();
  watchForStrayKeys(dialog, giveWay);
}
