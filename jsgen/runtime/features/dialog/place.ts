// A question never takes the keyboard from a person who is using the page: it opens beside their work, and waits there.

import type { ConfirmWords } from "../../core/contract.ts";
import { activity } from "../../page/activity.ts";
import { focusedDialogs, isModal, question } from "../../page/focus.ts";
import { focusedIn } from "../../page/frames.ts";

/** For how many milliseconds after their last key a person may be about to press another. */
const atKeyboard = 10_000;

/** A dialog that is being shown. */
export interface Placed {
  /** Removes it, and gives the focus back if it has that. */
  close(): void;
  /** Keeps it above the page's own dialogs, as they come and go. */
  follow?(): void;
  /** Sees each key, click and change of focus in the page. */
  onEvent?(event: Event): void;
}

/** Reports whether the person's next key may be meant for the page. One who is shown their mistake expects the dialog. */
export function isPageInUse(showsMistake: boolean): boolean {
  if (showsMistake && activity().wasInDialog) return false;
  if (window !== top && !document.hasFocus()) return true;
  return document.activeElement !== document.body || performance.now() < activity().typingEndsAt + atKeyboard;
}

export function openInFront(dialog: HTMLDialogElement, mistake: HTMLElement | null): Placed {
  const returnFocus = markFocus();
  document.body.append(dialog);
  dialog.showModal();
  (mistake ?? firstControl(dialog))?.focus();
  for (const value of scrollingValues(dialog)) value.tabIndex = 0;
  return {
    close() {
      dialog.remove();
      returnFocus();
    },
  };
}

export function openBeside(dialog: HTMLDialogElement, words: ConfirmWords): Placed {
  const hint = words.keyboard ?? "To answer by keyboard, press F2 first.";
  dialog.ariaDescription += ` ${hint}`;
  dialog.querySelector("form")?.setAttribute("data-hint", hint);
  // A popover is drawn above everything, and unlike a dialog it can be shown without taking the focus.
  const layer = document.createElement("div");
  layer.popover = "manual";
  layer.style.cssText = "all: unset; position: fixed";
  layer.append(dialog);
  dialog.open = true;
  const follow = (): void => {
    // Nothing outside a modal dialog can be clicked. One in a shadow root shows its host's children.
    const modal = focusedDialogs().find(isModal);
    const parent = (modal?.getRootNode() as ShadowRoot | undefined)?.host ?? modal ?? document.body;
    // A library that opens a modal dialog puts all else out of reach.
    for (const name of ["inert", "aria-hidden"]) layer.removeAttribute(name);
    if (layer.parentNode === parent) return;
    parent.append(layer);
    layer.showPopover?.();
  };
  follow();
  (dialog as { ariaNotify?(text: string): void }).ariaNotify?.(`${dialog.ariaLabel} ${dialog.ariaDescription}`);

  // No pause tells Tab and a space that are meant for Allow from those meant for a checkbox. So Tab reaches the dialog
  // itself, and its controls only once F2, a click or a screen reader has taken the focus to one.
  const stops = [...scrollingValues(dialog), ...dialog.querySelectorAll<HTMLElement>("input,select,button")];
  const setEntered = (isEntered: boolean): void => {
    for (const stop of stops) stop.tabIndex = isEntered ? 0 : -1;
  };
  setEntered(false);
  dialog.tabIndex = 0;
  let returnFocus = markFocus();
  const hasFocus = () => dialog.contains(document.activeElement);
  return {
    follow,
    onEvent(event) {
      const { type, target, key } = event as KeyboardEvent;
      if (/^(keydown|mousedown)$/.test(type) && !hasFocus()) returnFocus = markFocus();
      if (/^focus(in|out)$/.test(type))
        setEntered(
          type === "focusin"
            ? stops.includes(target as HTMLElement)
            : stops.includes((event as FocusEvent).relatedTarget as HTMLElement),
        );
      if (type === "keydown" && key === "F2") {
        event.stopImmediatePropagation();
        firstControl(dialog)?.focus();
      }
      // A click on its words or buttons leaves the caret in the page.
      const isInside = type === "mousedown" && dialog.contains(target as Node);
      if (isInside && !(target as Element).closest("input,select,label")) event.preventDefault();
    },
    close() {
      const hadFocus = hasFocus() || document.activeElement === document.body;
      layer.remove();
      if (hadFocus) returnFocus();
    },
  };
}

/** This is the person's first field, or else Decline. */
function firstControl(dialog: HTMLDialogElement): HTMLElement | null {
  return dialog.querySelector("input,select,button");
}

/** A long value scrolls by itself, so the keyboard must reach it. */
function scrollingValues(dialog: HTMLDialogElement): HTMLElement[] {
  return [...dialog.querySelectorAll("dd")].filter((value) => value.scrollHeight > value.clientHeight);
}

/** Returns a function that puts the focus and the caret back where they are now. */
function markFocus(): () => void {
  const focused = focusedIn(document);
  question().focusedBefore = focused;
  const selection = getSelection();
  const range = focused?.isContentEditable && selection?.rangeCount ? selection.getRangeAt(0).cloneRange() : undefined;
  return () => {
    focused?.focus({ preventScroll: true });
    if (range)
      selection?.setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
  };
}
