// Keeps the keys that a person meant for the page from answering the dialog, or being lost in it.

import { inBrowser } from "./state.ts";
import { unshadowed } from "./unshadowed.ts";

/** For how many milliseconds the keyboard must be still before the dialog opens. An input method is given longer. */
const pause = 1000;
const pauseInComposition = 5000;
/** How many milliseconds a person takes to notice the dialog. */
const reaction = 1000;
/** For how many milliseconds after their last key a person may be about to press another. */
const atKeyboard = 10_000;

/** When the person's pause will be long enough, by performance.now. */
let stillAt = -Infinity;

function noteKey(event: Event): void {
  const isInDialog = event.target instanceof Element && unshadowed(event.target).closest(".webmcp-confirm");
  if (!event.isTrusted || isInDialog) return;
  stillAt = performance.now() + ((event as InputEvent).isComposing ? pauseInComposition : pause);
}

if (inBrowser) for (const type of ["keydown", "beforeinput"]) addEventListener(type, noteKey, true);

export function isTyping(): boolean {
  return performance.now() < stillAt;
}

/** Reports whether the person's next key is likely to be meant for the page. */
export function mayGoOnTyping(): boolean {
  let focused = document.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  const takesKeys = focused && unshadowed(focused).matches("input,textarea,select,:read-write");
  return takesKeys || performance.now() < stillAt + atKeyboard;
}

/**
 * Calls giveWay for a key that was not meant for the dialog: any before the person can have noticed it, and afterwards
 * any for which it has no use. If giveWay hands the focus back at once, the browser types that key into the page.
 */
export function watchForStrayKeys(dialog: HTMLDialogElement, giveWay: () => void): void {
  const noticedAt = performance.now() + reaction;
  dialog.addEventListener("keydown", ({ key, target, ctrlKey, metaKey, altKey }) => {
    // The focus reaches a control only by a click, or by Tab once the person has had time to notice the dialog.
    const isInControl = target instanceof HTMLInputElement || target instanceof HTMLSelectElement;
    if (isInControl || /^(Shift|Control|Alt|AltGraph|Meta|CapsLock)$/.test(key)) return;
    const isShortcut = (ctrlKey || metaKey) && !altKey && key !== "v";
    const moves = /^(Tab|Escape|Arrow.*|Page.*|Home|End|F\d+)$/.test(key);
    const presses = /^( |Enter)$/.test(key) && target instanceof HTMLButtonElement;
    if (performance.now() > noticedAt && (isShortcut || moves || presses)) return;
    stillAt = performance.now() + pause;
    giveWay();
  });
}
