// A host fills in only the controls that an agent names, and leaves them filled, so the next call would inherit them.
// This module puts them back. No event comes before a fill, and its input events look like a click's, so a run of
// input events is noted, and is known to be an agent's when a submit or toolactivated event follows in the same task.

import { type Control, elementsOf } from "./form-controls.ts";
import { nextTask } from "./wait.ts";

/** What a control holds: its text, whether it is ticked, or whether each of its options is selected. */
type Content = string | boolean | boolean[];

interface Fill {
  before: Map<Control, Content>;
  /** The controls that were changed, each with what was put in it. */
  after: Map<Control, Content>;
  /** An agent made it, and the form is waiting for the person to submit it. */
  inReview?: boolean;
}

const fills = new Map<HTMLFormElement, Fill>();

/** An input event comes after its control has changed, so the earlier content of a fill's first control is kept here. */
const lastSeen = new WeakMap<Control, { content: Content; inMarkup: Content }>();

/** This module's own input events are being dispatched. */
let undoing = false;

function isTickable(control: Control): control is HTMLInputElement {
  return control.type === "checkbox" || control.type === "radio";
}

function contentOf(control: Control): Content {
  if (control instanceof HTMLSelectElement) return [...control.options].map((option) => option.selected);
  return isTickable(control) ? control.checked : control.value;
}

function contentInMarkup(control: Control): Content {
  if (control instanceof HTMLSelectElement) return [...control.options].map((option) => option.defaultSelected);
  return isTickable(control) ? control.defaultChecked : control.defaultValue;
}

function same(a: Content, b: Content): boolean {
  return `${a}` === `${b}`;
}

/** A framework that changes a control's content changes its markup too, which outdates what was last seen. */
function earlierContent(control: Control): Content {
  const seen = lastSeen.get(control);
  const inMarkup = contentInMarkup(control);
  return seen && same(seen.inMarkup, inMarkup) ? seen.content : inMarkup;
}

/** Notes what the form holds now as the server's or the person's, unless it may be an agent's. */
export function remember(form: HTMLFormElement): void {
  if (fills.has(form)) return;
  for (const control of elementsOf(form)) {
    lastSeen.set(control, { content: contentOf(control), inMarkup: contentInMarkup(control) });
  }
}

/** Forgets all about a form that is being reset. */
export function forget(form: HTMLFormElement): void {
  fills.delete(form);
  for (const control of elementsOf(form)) lastSeen.delete(control);
}

/** Notes a keystroke or a paste, which is never part of a fill, however soon one follows it. */
export function noteTyping(form: HTMLFormElement): void {
  remember(form);
  // The page's own listeners may yet change the text.
  nextTask().then(() => remember(form));
}

/** Notes any other input event, which may be part of an agent's fill. */
export function noteInput(form: HTMLFormElement, changed: Control): void {
  if (undoing || fills.get(form)?.inReview) return;
  const controls = elementsOf(form);
  // Choosing a radio button changes the others of its name, with no event for them.
  const group = controls.filter(({ name }) => name === changed.name);
  const fill = fills.get(form) ?? beginFill(form, controls, group);
  for (const control of group) fill.after.set(control, contentOf(control));
}

function beginFill(form: HTMLFormElement, controls: Control[], alreadyChanged: Control[]): Fill {
  const fill: Fill = { before: new Map(), after: new Map() };
  for (const control of controls) {
    fill.before.set(control, alreadyChanged.includes(control) ? earlierContent(control) : contentOf(control));
  }
  fills.set(form, fill);
  nextTask().then(() => {
    if (fills.get(form) !== fill || fill.inReview) return;
    fills.delete(form);
    remember(form);
  });
  return fill;
}

/** Handles the event that follows an agent's fill. By now a form that submits itself has done so, or was invalid. */
export function onToolActivated(event: Event): void {
  for (const [form, fill] of fillsOf(event)) {
    // A polyfill looks at the invalid controls in a microtask of its own, which must come first.
    if (form.hasAttribute("toolautosubmit")) queueMicrotask(() => undoFill(form));
    else fill.inReview = true;
  }
}

export function onToolCancel(event: Event): void {
  for (const [form] of fillsOf(event)) undoFill(form);
}

function fillsOf({ toolName }: Event & { toolName?: string }): [HTMLFormElement, Fill][] {
  return [...fills].filter(([form]) => form.getAttribute("toolname") === toolName);
}

/** Puts back what an agent's fill replaced, except where the person has since changed it. */
export function undoFill(form: HTMLFormElement): void {
  const fill = fills.get(form);
  if (!fill) return;
  fills.delete(form);
  const untouched = [...fill.after].filter(([control, filled]) => same(contentOf(control), filled));
  undoing = true;
  for (const [control, filled] of untouched) {
    const earlier = fill.before.get(control) ?? filled;
    if (!same(earlier, filled)) setContent(control, earlier);
  }
  undoing = false;
  remember(form);
}

/** Changes a control as a person would, so that a framework's state follows. */
function setContent(control: Control, content: Content): void {
  if (Array.isArray(content)) {
    for (const option of (control as HTMLSelectElement).options) option.selected = !!content[option.index];
  } else {
    // React ignores an input event whose value was set through the element's own setter, so use the prototype's.
    Reflect.set(Object.getPrototypeOf(control), isTickable(control) ? "checked" : "value", content, control);
  }
  for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, { bubbles: true }));
}
