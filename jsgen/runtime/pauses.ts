// Follows the person's keys and clicks, so that nothing is put before them while their hands are busy.

import { inEachWindow } from "./frames.ts";
import { unshadowed } from "./unshadowed.ts";

/** For how many milliseconds the keyboard must be still to have paused. An input method is given longer, and a click less. */
export const pause = 1000;
const pauseInComposition = 5000;
export const pauseInClicking = 500;

/** What the person last did. The times are by performance.now. */
export const use = {
  /** When their pause in typing in the page will be long enough. */
  stillAt: -Infinity,
  keyAt: -Infinity,
  clickAt: -Infinity,
  /** When they last pressed anything, or moved the pointer. */
  activeAt: -Infinity,
  /** Their last key or click was in the dialog, and not in the page. */
  wasInDialog: false,
};

function noteUse(event: Event): void {
  if (!event.isTrusted) return;
  use.activeAt = performance.now();
  if (event.type === "pointermove") return;
  use.wasInDialog = event.target instanceof Element && !!unshadowed(event.target).closest(".webmcp-confirm");
  if (event.type === "pointerdown") {
    use.clickAt = use.activeAt;
    return;
  }
  use.keyAt = use.activeAt;
  if (!use.wasInDialog) use.stillAt = use.keyAt + ((event as InputEvent).isComposing ? pauseInComposition : pause);
}

inEachWindow((view) => {
  for (const type of ["keydown", "beforeinput", "pointerdown", "pointermove"])
    view.addEventListener(type, noteUse, true);
});

export function isTyping(): boolean {
  return performance.now() < use.stillAt;
}

export function isClicking(): boolean {
  return performance.now() < use.clickAt + pauseInClicking;
}
