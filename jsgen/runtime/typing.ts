// Follows what the person has entered in the page and not yet sent, which an agent's call must neither send nor erase.

import { inBrowser, state } from "./state.ts";
import { unshadowed } from "./unshadowed.ts";

/** Reports whether the person has typed anything, in the page or in a part of it, that leaving would erase. */
export function hasUnsentTyping(within?: Element): boolean {
  // A search is not a draft, and neither is what was left in a dialog that the person closed.
  const drafts = unsentEdits().filter(
    (element) => isTypedIn(element) && !element.closest("[type=search],dialog:not([open])"),
  );
  return drafts.some((element) => within?.contains(element) ?? true);
}

/** Returns the controls and editable elements that hold a change of the person's: in one form, or in the whole page. */
export function unsentEdits(form?: HTMLFormElement): HTMLElement[] {
  for (const element of state.edits.keys()) if (!element.isConnected) state.edits.delete(element);
  return [...state.edits]
    .filter(([element, before]) => ![before, ""].includes(contentOf(element)) && (!form || belongsTo(form, element)))
    .map(([element]) => element);
}

/** Tells an element that takes text from one that takes a choice, which is quickly made again. */
export function isTypedIn(element: Element): boolean {
  return !element.matches("select,[type=checkbox],[type=radio],[type=range],[type=color]");
}

function belongsTo(form: HTMLFormElement, element: HTMLElement): boolean {
  return "form" in element ? element.form === form : unshadowed(form).contains(element);
}

/** Returns what an element holds, or what its markup gave it, as text that can be compared. */
function contentOf(element: HTMLElement, inMarkup = false): string {
  if (element instanceof HTMLSelectElement) {
    return `${[...element.options].map((option) => (inMarkup ? option.defaultSelected : option.selected))}`;
  }
  if (!element.matches("input,textarea")) return inMarkup ? "" : (element.textContent ?? "");
  const control = element as HTMLInputElement;
  if (/checkbox|radio/.test(control.type)) return `${inMarkup ? control.defaultChecked : control.checked}`;
  return inMarkup ? control.defaultValue : control.value;
}

function noteEdit(element: HTMLElement, before: string): void {
  // A person chooses a file so that the form can be sent, whoever sends it.
  if (element.matches("[type=file]") || state.edits.has(element)) return;
  state.edits.set(element, before);
  // The submit and reset events of a form in a shadow root never leave that root.
  for (const type of ["submit", "reset"]) element.getRootNode().addEventListener(type, forgetEdits, true);
}

function onInput(event: Event): void {
  const [element] = event.composedPath();
  if (!event.isTrusted || !(element instanceof HTMLElement)) return;
  // A choice has no beforeinput event, so what it held is taken from its markup.
  noteEdit(element, contentOf(element, event.type === "input"));
}

/** Notes that a form has been sent or reset. */
export function forgetEdits({ target }: Pick<Event, "target">): void {
  for (const element of state.edits.keys()) {
    if (belongsTo(target as HTMLFormElement, element)) state.edits.delete(element);
  }
}

if (inBrowser) {
  for (const type of ["beforeinput", "input"]) addEventListener(type, onInput, true);
  // The person may have begun before the bundle was loaded.
  const touched = document.querySelectorAll<HTMLElement>(":is(input,textarea):is(:focus,:user-valid,:user-invalid)");
  for (const control of touched) noteEdit(control, contentOf(control, true));
}
