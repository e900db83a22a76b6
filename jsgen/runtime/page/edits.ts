// Follows what the person enters in the page. saves.ts learns what has become of it, and unsaved.ts says what that means.

import { shared } from "./shared.ts";

/** A change that the person has made to one control, or one editable element. */
export interface Edit {
  /** What it held before, or when it was last saved. It is null if that was in an earlier page. */
  before: string | null;
  /** The server has drawn the change into the markup, in answer to their sending it. */
  isSentBack?: boolean;
  /** What their last key or click left in it. An editor that sends no input events leaves this unset. */
  entered?: string | undefined;
  /** The attempt to send it that came after that. */
  sent?: { content: string; outcome: "pending" | "unseen" | "refused" } | undefined;
  /** They have clicked since it was refused, so a form that is drawn now is no answer to that. */
  isPast?: boolean;
  /** Its form's reset event, which the page may still prevent. */
  reset?: Event;
}

export function edits(): Map<HTMLElement, Edit> {
  return shared("edits", () => new Map());
}

/** What controls held when they took the focus. A choice has no beforeinput event to tell that. */
function baselines(): WeakMap<HTMLElement, string> {
  return shared("baselines", () => new WeakMap());
}

/** Tells an element that takes text from one that takes a choice. */
export function isTypedIn(element: Element): boolean {
  return !element.matches("select,[aria-checked],[type=checkbox],[type=radio],[type=range],[type=color],[type=file]");
}

/** Returns the buttons of a radio button's group, of which the first stands for all. Any other element is alone. */
export function groupOf(element: HTMLElement): HTMLInputElement[] {
  const own = element as HTMLInputElement;
  if (own.type !== "radio" || !own.name || !own.isConnected) return [own];
  const radios = (own.getRootNode() as ParentNode).querySelectorAll<HTMLInputElement>("input[type=radio]");
  return [...radios].filter(({ name, form }) => name === own.name && form === own.form);
}

/** Returns what an element holds, or what its markup gave it, as text that can be compared. */
export function contentOf(element: HTMLElement, inMarkup = false): string {
  if (element.matches("select")) {
    const { options } = element as HTMLSelectElement;
    return `${[...options].flatMap((option) => (option[inMarkup ? "defaultSelected" : "selected"] ? option.value : []))}`;
  }
  if (!element.matches("input,textarea")) return inMarkup ? "" : (element.ariaChecked ?? element.textContent ?? "");
  const control = element as HTMLInputElement;
  if (!/checkbox|radio/.test(control.type)) return inMarkup ? control.defaultValue : control.value;
  const group = groupOf(control);
  const at = group.findIndex((each) => each[inMarkup ? "defaultChecked" : "checked"]);
  // A script may tell its boxes apart without giving them values.
  return group[at]?.value.replace(/^(on)?$/, `on ${at}`) ?? "";
}

/** Reports whether an edit has come to nothing: it was undone or reset, or the page has cleared it or replaced what it sent. */
export function isGone(element: HTMLElement, { before, entered, sent, reset }: Edit): boolean {
  const content = contentOf(element);
  if (content === before || (reset && !reset.defaultPrevented)) return true;
  return sent && sent.outcome !== "refused" ? content !== sent.content : !!entered && !content && isTypedIn(element);
}

/** Returns the edits that still stand, with their elements. */
export function standingEdits(): [HTMLElement, Edit][] {
  const all = edits();
  for (const [element, edit] of all) {
    const { sent } = edit;
    if ((element.isConnected && element.ownerDocument.defaultView) || sent?.outcome === "pending") continue;
    all.delete(element);
    if (sent?.outcome !== "refused" || edit.isPast) continue;
    // A server that refuses a form draws it again, with what was sent.
    const namesakes = element.ownerDocument.getElementsByName(element.getAttribute("name") ?? "");
    const redrawn = [...namesakes].find((each) => contentOf(each) === sent.content);
    if (redrawn) all.set(redrawn, { ...edit, isSentBack: true });
  }
  return [...all].filter(([element, edit]) => element.isConnected && !isGone(element, edit));
}

/** Notes that what an element holds is saved, or may be lost. */
export function forgetEdit(element: HTMLElement): void {
  edits().delete(element);
  baselines().set(element, contentOf(element));
}

function onEvent(event: Event): void {
  const { type, isTrusted, eventPhase } = event;
  let target = event.composedPath()[0] as HTMLElement | null;
  // A frame has classes of its own, so instanceof cannot tell an element.
  if (!isTrusted || typeof target?.closest !== "function") return;
  if (type === "click") for (const [, edit] of standingEdits()) edit.isPast = edit.sent?.outcome === "refused";
  // A library's checkbox or switch is a button.
  if (type === "click") target = target.closest("[aria-checked]:not(input)");
  if (!target?.matches("input,textarea,select,[aria-checked],:read-write")) return;
  const element = groupOf(target)[0] ?? target;
  let edit = edits().get(element);
  if (type === "focusin" || type === "beforeinput") {
    edit = standingEdits().find(([each]) => each === element)?.[1];
    if (!edit) forgetEdit(element);
    if (type === "focusin") return;
  }
  if (!edit || edit.reset?.defaultPrevented === false) {
    edit = { before: (!edit ? baselines().get(element) : undefined) ?? contentOf(element, true) };
  }
  edit.sent = undefined;
  edit.entered = type === "beforeinput" ? undefined : contentOf(element);
  edits().set(element, edit);
  if (edit.entered === edit.before && eventPhase === Event.BUBBLING_PHASE) forgetEdit(element);
}

/** Follows the edits in a window. Calling it again for one window changes nothing. */
export function listenForEdits(view: Window): void {
  for (const type of ["focusin", "beforeinput", "input", "click"]) view.addEventListener(type, onEvent, true);
  // By now the page's own listeners have run, and may have formatted the text.
  for (const type of ["input", "click"]) view.addEventListener(type, onEvent);
}

/** Notes what the person entered before the bundle was loaded, or the frame was found. */
export function noteEarlierEdits(page: Document): void {
  const touched = page.querySelectorAll<HTMLElement>(":is(input,textarea):is(:focus,:user-valid,:user-invalid)");
  for (const control of touched) {
    const [element = control] = groupOf(control);
    const [before, entered] = [contentOf(element, true), contentOf(element)];
    if (entered === before) forgetEdit(element);
    else edits().set(element, { before, entered });
  }
}
