// Follows the person's keys and clicks, so that nothing is put before them while their hands are busy.

import { inEachWindow } from "./frames.ts";
import { shared } from "./shared.ts";
import { unshadowed } from "./unshadowed.ts";

/** How many milliseconds without a key count as a pause. An input method is given longer. */
export const pauseInTyping = 1000;
const pauseInComposition = 5000;
/** How many milliseconds without a click count as a pause. */
export const pauseInClicking = 500;

/** What the person last did. The times are by performance.now. */
interface Activity {
  /** When they will count as having stopped typing in the page, if they press no other key. */
  typingEndsAt: number;
  keyAt: number;
  clickAt: number;
  clickedPoint: { x: number; y: number };
  /** When they last pressed anything, or moved the pointer. */
  activeAt: number;
  /** Their last key or click was in the dialog, and not in the page. */
  wasInDialog: boolean;
}

export function activity(): Activity {
  return shared("activity", () => ({
    typingEndsAt: -Infinity,
    keyAt: -Infinity,
    clickAt: -Infinity,
    clickedPoint: { x: 0, y: 0 },
    activeAt: -Infinity,
    wasInDialog: false,
  }));
}

/** Begins to follow the person's keys and clicks, unless another bundle has. */
export function watchActivity(): void {
  shared("isActivityWatched", () => {
    inEachWindow((view) => {
      for (const type of ["keydown", "beforeinput", "pointerdown", "pointermove"])
        view.addEventListener(type, noteActivity, true);
    });
    return true;
  });
}

function noteActivity(event: Event): void {
  if (!event.isTrusted) return;
  const last = activity();
  last.activeAt = performance.now();
  if (event.type === "pointermove") return;
  last.wasInDialog = event.target instanceof Element && !!unshadowed(event.target).closest(".webmcp-confirm");
  if (event.type === "pointerdown") {
    last.clickAt = last.activeAt;
    last.clickedPoint = { x: (event as PointerEvent).x, y: (event as PointerEvent).y };
    return;
  }
  last.keyAt = last.activeAt;
  if (!last.wasInDialog)
    last.typingEndsAt = last.keyAt + ((event as InputEvent).isComposing ? pauseInComposition : pauseInTyping);
}

export function isTyping(): boolean {
  return performance.now() < activity().typingEndsAt;
}

export function isClicking(): boolean {
  return performance.now() < activity().clickAt + pauseInClicking;
}

/** The calls that are waiting for the person's approval. */
export function awaitedApprovals(): Set<object> {
  return shared("approvals", () => new Set());
}
