// Follows the person's keys and clicks, so that nothing is put before them while their hands are busy.

import { inEachWindow } from "./frames.ts";
import { unshadowed } from "./unshadowed.ts";

/** How many milliseconds without a key count as a pause. An input method is given longer. */
export const pauseInTyping = 1000;
const pauseInComposition = 5000;
/** How many milliseconds without a click count as a pause. */
export const pauseInClicking = 500;

/** What the person last did. The times are by performance.now. */
export const activity = {
  /** When they will count as having stopped typing in the page, if they press no other key. */
  typingEndsAt: -Infinity,
  keyAt: -Infinity,
  clickAt: -Infinity,
  /** When they last pressed anything, or moved the pointer. */
  activeAt: -Infinity,
  /** Their last key or click was in the dialog, and not in the page. */
  wasInDialog: false,
};

function noteActivity(event: Event): void {
  if (!event.isTrusted) return;
  activity.activeAt = performance.now();
  if (event.type === "pointermove") return;
  activity.wasInDialog = event.target instanceof Element && !!unshadowed(event.target).closest(".webmcp-confirm");
  if (event.type === "pointerdown") {
    activity.clickAt = activity.activeAt;
    return;
  }
  activity.keyAt = activity.activeAt;
  if (!activity.wasInDialog)
    activity.typingEndsAt = activity.keyAt + ((event as InputEvent).isComposing ? pauseInComposition : pauseInTyping);
}

inEachWindow((view) => {
  for (const type of ["keydown", "beforeinput", "pointerdown", "pointermove"])
    view.addEventListener(type, noteActivity, true);
});

export function isTyping(): boolean {
  return performance.now() < activity.typingEndsAt;
}

export function isClicking(): boolean {
  return performance.now() < activity.clickAt + pauseInClicking;
}
