// The questions that the page asks by itself, with no word from the server.

import type { Result } from "../../core/contract.ts";
import { sleep } from "../../core/wait.ts";
import { contentOf, edits, forgetEdit, standingEdits } from "../../page/edits.ts";
import { inEachWindow } from "../../page/frames.ts";
import { isRendered } from "../../page/record.ts";
import type { Runtime } from "../../page/runtime.ts";
import { shared } from "../../page/shared.ts";
import { formOf, hasSubmitButton } from "../../page/unsaved.ts";
import { unshadowed } from "../../page/unshadowed.ts";
import { translate, wordsOf } from "../../page/words.ts";
import { approve, callURL } from "./approval.ts";

/** For how many milliseconds a save that may be under way is given to show its outcome. */
const waitForSave = 1500;

interface Wording {
  tool: string;
  title: string;
  text: string;
  allow?: string;
}

/** Asks a question, in the page's words if it has some. It returns the call's result unless the person agrees. */
export function askPerson(
  runtime: Runtime,
  { tool, title, text, allow }: Wording,
  signal: AbortSignal | undefined,
): Promise<Result | undefined> {
  const words = wordsOf(runtime);
  const question = { text: translate(words, text), ...(allow && { allow: translate(words, allow) }) };
  const approval = { tool, title, description: question.text, input: {}, shown: {}, question, signal };
  return approve(runtime, approval, callURL(runtime, tool));
}

/**
 * If all the work in a call's way may have been saved, only the person knows, so this asks them. Work that they give up is
 * forgotten. It returns the call's result if they do not agree.
 */
export async function resolveDoubt(
  runtime: Runtime,
  wording: Wording,
  inTheWay: () => HTMLElement[],
  signal: AbortSignal | undefined,
): Promise<Result | undefined> {
  const isInDoubt = () => inTheWay().length > 0 && inTheWay().every(mayBeSaved);
  for (const end = performance.now() + waitForSave; isInDoubt() && performance.now() < end; ) await sleep(20);
  if (!isInDoubt()) return;
  const askedAbout = new Map(inTheWay().map((element) => [element, contentOf(element)]));
  const refusal = await askPerson(runtime, wording, signal);
  if (refusal) return refusal;
  for (const [element, content] of askedAbout) if (contentOf(element) === content) forgetEdit(element);
  return;
}

/** Reports whether nothing has shown what came of sending an edit, or the page has since changed or hidden it. */
function mayBeSaved(element: HTMLElement): boolean {
  const [edit, content] = [edits().get(element), contentOf(element)];
  if (!edit) return false;
  // They can neither save nor clear what is hidden, as a library's dialog is once they have closed it.
  if (!isRendered(element.parentElement)) return true;
  if (edit.sent) return edit.sent.outcome !== "refused";
  return content !== (edit.entered ?? content) || content === watchPresses().get(element);
}

/** Follows the clicks and keys by which a script may save with no submit event, and returns what each control held then. */
export function watchPresses(): WeakMap<HTMLElement, string> {
  return shared("pressed", () => {
    const held = new WeakMap<HTMLElement, string>();
    const onPress = (event: Event): void => {
      const isClick = event.type === "click";
      if (!event.isTrusted || !(isClick || (event as KeyboardEvent).key === "Enter")) return;
      const saver = isClick ? "button,[type=button],[type=submit],[role=button]" : "input";
      const pressed = unshadowed(event.composedPath()[0] as HTMLElement).closest?.<HTMLButtonElement>(saver);
      if (!pressed) return;
      for (const [element] of standingEdits()) {
        // In a form that has a submit button, the script has to take over that button's click.
        const form = formOf(element);
        const isTakenOver = pressed.type === "submit" && pressed.form === form && event.defaultPrevented;
        if (isTakenOver || !form || !hasSubmitButton(form)) held.set(element, contentOf(element));
      }
    };
    inEachWindow((view) => {
      for (const type of ["click", "keydown"]) view.addEventListener(type, onPress);
    });
    return held;
  });
}
