// Says whether the person has unsaved work, which an agent's call must neither send nor erase.

import { reportException } from "./document.ts";
import { type Edit, isTypedIn, standingEdits } from "./edits.ts";
import { focusedFrame, holds } from "./frames.ts";
import { runtimes } from "./runtime.ts";
import { unshadowed } from "./unshadowed.ts";

export interface Work extends Edit {
  element: HTMLElement;
}

/** Returns the changes of the person's that are not known to be saved, in the page and its frames or in one form. */
export function unsavedWork(form?: HTMLFormElement): Work[] {
  return standingEdits().flatMap(([element, edit]) => (form && formOf(element) !== form ? [] : { ...edit, element }));
}

/** Returns the elements with work that leaving the page, or closing a part of it, could lose. */
export function workAtRisk(within?: Element): HTMLElement[] {
  const answers = runtimes().flatMap(({ settings }) => settings.hasUnsavedWork ?? []);
  if (answers.length) return answers.some(ask) ? [document.body] : [];
  const work = standingEdits().flatMap(([element]) => (isWorthKeeping(element) ? element : []));
  // What a frame of another origin holds cannot be seen, so it is taken for a draft while the person is in it.
  let frame = focusedFrame();
  while (frame?.contentDocument) frame = focusedFrame(frame.contentDocument);
  if (frame) work.push(frame);
  return work.filter((element) => !within || holds(within, element));
}

function ask(hasUnsavedWork: () => boolean): boolean {
  try {
    return hasUnsavedWork();
  } catch (error) {
    reportException(error);
    return true;
  }
}

/** A choice that no button sends, such as a theme or a sort order, has taken effect already. */
function isWorthKeeping(element: HTMLElement): boolean {
  if (element.closest("dialog:not([open])")) return false;
  if (isTypedIn(element) && element.closest("[type=search],[role=searchbox],[role=search],search"))
    return element.matches(":focus");
  const form = formOf(element);
  return isTypedIn(element) || (!!form && hasSubmitButton(form));
}

export function formOf(element: HTMLElement): HTMLFormElement | null {
  return "form" in element ? (element as HTMLInputElement).form : unshadowed(element).closest?.("form");
}

export function hasSubmitButton(form: HTMLFormElement): boolean {
  const { elements, querySelector } = unshadowed(form);
  const isSubmit = (control: Element) => (control as HTMLButtonElement).type === "submit";
  return [...elements].some(isSubmit) || !!querySelector.call(form, "[type=image]");
}
