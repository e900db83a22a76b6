// Keeps the clicks that a person meant for the page from answering the dialog.

import { activity, pauseInClicking } from "../../page/activity.ts";
import { unshadowed } from "../../page/unshadowed.ts";

/** For how many milliseconds after they last did anything a person may be about to click. */
const atPage = 10_000;
const clickable = "a,button,input,select,textarea,label,summary,[role=button],[contenteditable]";

/** Ignores the second click of a double click, and one that was on its way to something which the dialog has just covered. */
export function ignoreStrayClicks(dialog: HTMLDialogElement): void {
  const noticedAt = performance.now() < activity().activeAt + atPage ? performance.now() + pauseInClicking : 0;
  const ignore = (event: MouseEvent): void => {
    const isEarly = event.detail > 0 && activity().clickAt < noticedAt;
    if (!(event.target instanceof HTMLButtonElement)) return;
    if (event.detail < 2 && !(isEarly && coversControl(dialog, event))) return;
    event.preventDefault();
    event.stopPropagation();
  };
  dialog.addEventListener("click", ignore, true);
}

function coversControl(dialog: HTMLDialogElement, { clientX: x, clientY: y }: MouseEvent): boolean {
  return [...document.querySelectorAll(clickable)].some((control) => {
    const { left, right, top, bottom } = unshadowed(control).getBoundingClientRect();
    return !dialog.contains(control) && left <= x && x < right && top <= y && y < bottom;
  });
}
