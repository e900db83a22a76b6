// A person who types in a frame is typing in the page, though none of the frame's events reach the page's window.

import type { Result } from "../core/contract.ts";
import { failure } from "../core/result.ts";
import { unshadowed } from "./unshadowed.ts";

/** Returns the element that has the focus, looking into shadow roots but not into frames. */
export function focusedIn(root: DocumentOrShadowRoot): HTMLElement | null {
  const focused = root.activeElement as HTMLElement | null;
  return (focused?.shadowRoot && focusedIn(focused.shadowRoot)) ?? focused;
}

/** Returns an element and all that are around it as the page is drawn: through slots, shadow roots and frames. */
export function ancestry(inner: Element | null | undefined): Element[] {
  if (!inner) return [];
  const { assignedSlot, parentElement, parentNode, ownerDocument } = unshadowed(inner);
  const frame = ownerDocument === document ? null : ownerDocument.defaultView?.frameElement;
  return [inner, ...ancestry(assignedSlot ?? parentElement ?? (parentNode as ShadowRoot | null)?.host ?? frame)];
}

export function holds(outer: Element, inner: Element | null | undefined): boolean {
  return ancestry(inner).includes(outer);
}

/** Returns the frame that has the focus, if one does. */
export function focusedFrame(within: Document = document): HTMLIFrameElement | undefined {
  const focused = focusedIn(within);
  return focused?.localName === "iframe" ? (focused as HTMLIFrameElement) : undefined;
}

/** Calls visit with the page's window and that of each frame of its origin, now and whenever there may be a new one. */
export function inEachWindow(visit: (view: Window) => void): void {
  const enter = (view: Window): void => {
    visit(view);
    // A frame that was written by script, or is in a shadow root, is found when it takes the focus.
    view.addEventListener("blur", searchSoon);
    view.document.addEventListener("load", onLoad, true);
    for (const frame of new Set([...view.document.querySelectorAll("iframe"), focusedFrame(view.document)])) {
      if (frame?.contentDocument?.defaultView) enter(frame.contentDocument.defaultView);
    }
  };
  const searchSoon = () => setTimeout(enter, 0, window);
  const onLoad = ({ target }: Event) => (target as Element).localName === "iframe" && enter(window);
  enter(window);
}

/** Below this many pixels of width or height, a frame cannot show a question. */
const smallestFrame = 40;

/** Reports whether the page is in a frame that the person cannot see. */
export function isInHiddenFrame(): boolean {
  if (window === window.top) return false;
  const isRendered =
    document.documentElement.getClientRects().length > 0 && Math.min(innerWidth, innerHeight) >= smallestFrame;
  // Only a frame of the page's own origin can see its element.
  return !isRendered || frameElement?.checkVisibility?.({ visibilityProperty: true, opacityProperty: true }) === false;
}

export function hiddenFrameRefusal(): Result {
  return failure(
    "CONFLICT",
    "This tool is in a frame that is hidden, so the person cannot be asked. Nothing was done. Ask them to open it.",
  );
}
