// Follows what the person has entered in the page and not yet sent, which an agent's call must neither send nor erase.

import { focusedFrame, inEachWindow } from "./frames.ts";
import { shared } from "./shared.ts";
import { unshadowed } from "./unshadowed.ts";

/** The elements that the person has changed and not sent, each with what it held before. */
function edits(): Map<HTMLElement, string> {
  return shared("edits", () => new Map());
}

/** Reports whether the person has typed anything, in the page or in a part of it, that leaving would erase. */
export function hasUnsavedWork(within?: Element): boolean {
  // A search is not a draft, and neither is what was left in a dialog that the person closed.
  const drafts = editsInAllFrames().filter(
    (element) => isTypedIn(element) && !element.closest("[type=search],dialog:not([open])"),
  );
  // What a frame of another origin holds cannot be seen, so it is taken for a draft while the person is in it.
  let frame = focusedFrame();
  while (frame?.contentDocument) frame = focusedFrame(frame.contentDocument);
  if (frame) drafts.push(frame);
  return drafts.some((element) => !within || holds(within, element));
}

/** Reports whether an element is inside another, or in a frame that is. */
function holds(outer: Element, element: Element | null | undefined): boolean {
  return (
    !!element && (unshadowed(outer).contains(element) || holds(outer, element.ownerDocument.defaultView?.frameElement))
  );
}

/** Returns the controls and editable elements that hold a change of the person's: in one form, or in the whole page. */
export function unsentEdits(form?: HTMLFormElement): HTMLElement[] {
  return editsInAllFrames().filter(
    (element) => element.ownerDocument === document && (!form || belongsTo(form, element)),
  );
}

function editsInAllFrames(): HTMLElement[] {
  for (const element of edits().keys()) {
    if (!element.isConnected || !element.ownerDocument.defaultView) edits().delete(element);
  }
  return [...edits()]
    .filter(([element, before]) => ![before, ""].includes(contentOf(element)))
    .map(([element]) => element);
}

/** Tells an element that takes text from one that takes a choice, which is quickly made again. */
export function isTypedIn(element: Element): boolean {
  return !element.matches("select,[type=checkbox],[type=radio],[type=range],[type=color]");
}

function belongsTo(form: HTMLFormElement, element: HTMLElement): boolean {
  return "form" in element ? element.form === form : holds(form, element);
}

/** Returns what an element holds, or what its markup gave it, as text that can be compared. */
function contentOf(element: HTMLElement, inMarkup = false): string {
  if (element.matches("select")) {
    return `${[...(element as HTMLSelectElement).options].map((option) => (inMarkup ? option.defaultSelected : option.selected))}`;
  }
  if (!element.matches("input,textarea")) return inMarkup ? "" : (element.textContent ?? "");
  const control = element as HTMLInputElement;
  if (/checkbox|radio/.test(control.type)) return `${inMarkup ? control.defaultChecked : control.checked}`;
  return inMarkup ? control.defaultValue : control.value;
}

function noteEdit(element: HTMLElement, before: string): void {
  // A person chooses a file so that the form can be sent, whoever sends it.
  if (element.matches("[type=file]") || edits().has(element)) return;
  edits().set(element, before);
  // The submit and reset events of a form in a shadow root never leave that root.
  for (const type of ["submit", "reset"]) element.getRootNode().addEventListener(type, forgetEdits, true);
}

function onInput(event: Event): void {
  const element = event.composedPath()[0] as HTMLElement;
  // A frame has classes of its own, so instanceof cannot tell an element.
  if (!event.isTrusted || !element.matches) return;
  // A choice has no beforeinput event, so what it held is taken from its markup.
  noteEdit(element, contentOf(element, event.type === "input"));
}

/** Notes that a form has been sent or reset. It returns a function that takes this back, for when the sending fails. */
export function forgetEdits({ target }: Pick<Event, "target">): () => void {
  const forgotten = [...edits()].filter(([element]) => belongsTo(target as HTMLFormElement, element));
  for (const [element] of forgotten) edits().delete(element);
  return () => {
    for (const [element, before] of forgotten) edits().set(element, before);
  };
}

/** Begins to follow the person's edits, unless another bundle has. */
export function watchEdits(): void {
  shared("editedDocuments", () => {
    const searched = new WeakSet<Document>();
    inEachWindow((view) => watchWindow(view, searched));
    return searched;
  });
}

function watchWindow(view: Window, searched: WeakSet<Document>): void {
  for (const type of ["beforeinput", "input"]) view.addEventListener(type, onInput, true);
  if (searched.has(view.document)) return;
  searched.add(view.document);
  // The person may have begun before the bundle was loaded, or the frame was found.
  const touched = view.document.querySelectorAll<HTMLElement>(
    ":is(input,textarea):is(:focus,:user-valid,:user-invalid)",
  );
  for (const control of touched) noteEdit(control, contentOf(control, true));
  // A page that refuses their post has drawn what they typed into its markup.
  const visit = view.performance.getEntriesByType?.("navigation")[0] as PerformanceNavigationTiming | undefined;
  if (visit && visit.responseStatus >= 400) {
    for (const control of view.document.querySelectorAll<HTMLElement>("[method=post] :read-write"))
      noteEdit(control, "");
  }
}
