// A server that refuses a person's post draws the form again with what they typed. A fresh copy of that page has none of it.

import { listen } from "../../page/document.ts";
import { shared } from "../../page/shared.ts";
import { unshadowed } from "../../page/unshadowed.ts";
import { controlsOf, isUsable } from "../form/controls.ts";

/** Where the address of the person's post is kept until the next page has loaded. */
const key = "webmcp-posted-to";

function sentBack(): WeakSet<Element> {
  return shared("sentBack", () => new WeakSet());
}

/** Reports whether the server drew a control in answer to the person's post, and they have not sent or reset it since. */
export function isSentBack(element: Element): boolean {
  return sentBack().has(element);
}

export function noteWhatWasSentBack(): void {
  const visit = performance.getEntriesByType?.("navigation")[0] as PerformanceNavigationTiming | undefined;
  const postedTo = inStorage((storage) => storage.getItem(key));
  inStorage((storage) => storage.removeItem(key));
  if (postedTo !== location.href || visit?.redirectCount) return;
  for (const form of document.forms) {
    if (postsTo(form) === postedTo)
      for (const control of controlsOf(form).filter(isUsable)) if (control.type !== "submit") sentBack().add(control);
  }
}

function postsTo(form: HTMLFormElement): string {
  const { method, action } = unshadowed(form);
  return method === "post" ? action : "";
}

/** Storage may be blocked, and the page then does without. */
function inStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(sessionStorage);
  } catch {
    return;
  }
}

/** Notes each post of the person's, for the page that answers it. */
export function watchPosts(signal: AbortSignal): void {
  for (const type of ["submit", "reset"]) {
    listen(window, type, signal, (event) => {
      const form = event.target as HTMLFormElement;
      for (const control of controlsOf(form)) sentBack().delete(control);
      if (type === "submit" && !event.defaultPrevented) inStorage((storage) => storage.setItem(key, postsTo(form)));
    });
  }
}
