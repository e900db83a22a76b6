// Keeps the keys that a person meant for the page from answering the dialog, or being lost in it.

import { activity, pauseInTyping } from "../../page/activity.ts";
import { focusedFrame, focusedIn } from "../../page/frames.ts";
import { unshadowed } from "../../page/unshadowed.ts";

/** How many milliseconds a person takes to notice the dialog. */
const reaction = 1000;
/** For how many milliseconds after their last key a person may be about to press another. */
const atKeyboard = 10_000;

/** Reports whether keys go to another document: a frame, or the page around this one. A key cannot be handed back to it. */
export function keysGoElsewhere(): boolean {
  return !!focusedFrame() || (window !== top && !document.hasFocus());
}

/** Reports whether the person's next key may be meant for the page. One who is shown their mistake expects the dialog. */
export function mayGoOnTyping(showsMistake: boolean): boolean {
  if (showsMistake && activity().wasInDialog) return false;
  return document.activeElement !== document.body || performance.now() < activity().typingEndsAt + atKeyboard;
}

/**
 * Calls giveWay for each key while the dialog itself has the focus. No pause tells Tab and a space that are meant for
 * Allow from those meant for a checkbox, so only F2, a click or a screen reader takes the focus to a control.
 * If giveWay hands the focus back at once, the browser types that key into the page.
 */
export function watchForStrayKeys(dialog: HTMLDialogElement, giveWay: () => void): void {
  const noticedAt = performance.now() + reaction;
  dialog.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (target !== dialog || /^(Shift|Control|Alt|AltGraph|Meta|CapsLock|Insert)$/.test(key)) return;
    if (key === "F2") return dialog.querySelector<HTMLElement>("input,select,button")?.focus();
    const isNoticed = performance.now() > noticedAt;
    if (key === "Escape" && isNoticed) return;
    yieldToTyping(giveWay);
    const focused = focusedIn(document);
    // The browser ticks a box only if the space went down in it.
    if (key === " " && focused?.matches("[type=checkbox],[type=radio]")) focused.click();
    // This Enter may have been meant for the dialog, so it must not press the button that was last clicked.
    if (key === "Enter" && isNoticed && focused?.matches("a,button,[type=submit]")) event.preventDefault();
  });
  // Dictated text comes with no key, and would land in a control that has had the caret.
  dialog.addEventListener("beforeinput", (event) => {
    if (document.activeElement !== dialog) return;
    event.preventDefault();
    yieldToTyping(giveWay);
    if (event.data) document.execCommand("insertText", false, event.data);
  });
}

/** Drops keys until the person pauses, if they are typing in a dialog that has to go. The rest of a code is not for the page. */
export function dropRestOfTyping(): void {
  let until = activity().wasInDialog ? activity().keyAt + pauseInTyping : 0;
  const dropping = new AbortController();
  const drop = (event: Event): void => {
    if (event.type === "pointerdown" || performance.now() > until) {
      dropping.abort();
      return;
    }
    until = performance.now() + pauseInTyping;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of ["keydown", "beforeinput", "pointerdown"])
    addEventListener(type, drop, { capture: true, signal: dropping.signal });
}

/** Calls giveWay when the focus comes to this document other than by a click in the dialog, as by Tab. */
export function watchForFocus(dialog: HTMLDialogElement, giveWay: () => void, signal: AbortSignal): void {
  let isClicked = false;
  dialog.addEventListener("pointerdown", () => {
    isClicked = true;
  });
  // A file picker takes the window's focus too, but leaves that of the dialog's control.
  const noteLeaving = (): void => {
    isClicked &&= dialog.contains(document.activeElement);
  };
  addEventListener("blur", () => setTimeout(noteLeaving), { signal });
  const onFocus = ({ target }: Event) => (isClicked && dialog.contains(target as Node)) || yieldToTyping(giveWay);
  addEventListener("focusin", onFocus, { signal });
}

function yieldToTyping(giveWay: () => void): void {
  activity().wasInDialog = false;
  activity().typingEndsAt = performance.now() + pauseInTyping;
  giveWay();
}

/** Returns a function that puts the focus and the caret back where they are now. */
export function markPlace(): (hadControls: boolean) => void {
  const focused = focusedIn(document);
  const selection = getSelection();
  const range = focused?.isContentEditable && selection?.rangeCount ? selection.getRangeAt(0).cloneRange() : undefined;
  return (hadControls) => {
    // A dialog that closes gives the focus back, but not a caret that one of its own controls has had.
    if (hadControls && focused && unshadowed(focused).matches(":focus:read-write")) focused.blur();
    if (document.activeElement !== document.body) return;
    focused?.focus({ preventScroll: true });
    if (range)
      selection?.setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
  };
}
