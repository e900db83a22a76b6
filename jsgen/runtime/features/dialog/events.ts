// Keeps the dialog's keys and clicks from the page, and the page's clicks from answering the dialog.

import { activity, pauseInClicking, pauseInTyping } from "../../page/activity.ts";
import { unshadowed } from "../../page/unshadowed.ts";

/** For how many milliseconds after they last did anything a person may be about to click. */
const atPage = 10_000;
/** How many pixels apart the two clicks of a double click may be. */
const slip = 8;
const clickable = "a,button,input,select,textarea,label,summary,[role=button],[contenteditable]";
const pointerEvents = ["pointerdown", "pointerup", "mousedown", "mouseup", "click", "dblclick"];
const keyEvents = ["keydown", "keypress", "keyup", "beforeinput"];
const otherEvents = [
  "touchstart",
  "touchmove",
  "touchend",
  "wheel",
  "focusin",
  "focusout",
  "input",
  "change",
  "paste",
  "submit",
];

function swallow(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/**
 * Handles the dialog's events at the window, before they go down through the page. A library's modal dialog would take
 * them for a click outside it, or a loss of its focus. Escape declines, wherever the focus is, and closes nothing else.
 */
export function takeEvents(
  dialog: HTMLDialogElement,
  answer: (isAllowed: boolean) => void,
  observe: (event: Event) => void,
  signal: AbortSignal,
): void {
  const noticedAt = performance.now() < activity().activeAt + atPage ? performance.now() + pauseInClicking : 0;
  /** Tells the second click of a double click, and one that was on its way to something which the dialog has just covered. */
  const isStray = (click: MouseEvent): boolean =>
    click.detail > 1 || (click.detail > 0 && activity().clickAt < noticedAt && coversControl(dialog, click));
  const take = (event: Event): void => {
    const { type, target, key, isComposing, relatedTarget } = event as KeyboardEvent & FocusEvent;
    observe(event);
    if (type === "keydown" && key === "Escape" && !isComposing) {
      swallow(event);
      answer(false);
    }
    if (!event.composedPath().includes(dialog) && !(type === "focusout" && dialog.contains(relatedTarget as Node)))
      return;
    event.stopImmediatePropagation();
    if (type === "submit") {
      event.preventDefault();
      answer(true);
    } else if (type === "click" && target instanceof HTMLButtonElement) {
      if (isStray(event as MouseEvent)) event.preventDefault();
      else if (target.type === "button") answer(false);
    }
  };
  for (const type of [...pointerEvents, ...keyEvents, ...otherEvents])
    addEventListener(type, take, { capture: true, passive: false, signal });
}

function coversControl(dialog: HTMLDialogElement, { clientX: x, clientY: y }: MouseEvent): boolean {
  return [...document.querySelectorAll(clickable)].some((control) => {
    const { left, right, top, bottom } = unshadowed(control).getBoundingClientRect();
    return !dialog.contains(control) && left <= x && x < right && top <= y && y < bottom;
  });
}

/**
 * Drops what was still meant for a dialog that has gone: a key that is held down, and the rest of a double click. If it
 * was taken from under their typing, keys are dropped until they pause, since the rest of a code is not for the page.
 */
export function dropAftermath(wasInterrupted: boolean, isAnswered: boolean): void {
  const { wasInDialog, keyAt, clickAt, clickedPoint } = activity();
  let typingUntil = wasInterrupted && wasInDialog ? keyAt + pauseInTyping : 0;
  const isAnswerKey = isAnswered && keyAt > clickAt;
  const clickingUntil = wasInDialog ? clickAt + pauseInClicking : 0;
  const dropping = new AbortController();
  const isLeftOver = (event: Event): boolean => {
    const { type, repeat, x, y } = event as KeyboardEvent & MouseEvent;
    const now = performance.now();
    // A click on the backdrop of a page's dialog closes it before any listener sees that click.
    if (type === "cancel") return now < clickingUntil;
    if (!keyEvents.includes(type))
      return now < clickingUntil && Math.hypot(x - clickedPoint.x, y - clickedPoint.y) < slip;
    if (now > typingUntil) return isAnswerKey && (type === "keyup" || repeat);
    typingUntil = now + pauseInTyping;
    return true;
  };
  const drop = (event: Event): void => {
    if (!event.isTrusted) return;
    if (isLeftOver(event)) swallow(event);
    else dropping.abort();
  };
  for (const type of [...pointerEvents, ...keyEvents, "cancel"])
    addEventListener(type, drop, { capture: true, signal: dropping.signal });
}
