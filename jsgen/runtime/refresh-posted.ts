// A server that refuses a person's post draws the form again with what they typed. A fresh copy of that page has none of it.

import { controlsOf, isUsable } from "./form-controls.ts";
import { inBrowser } from "./state.ts";
import { unshadowed } from "./unshadowed.ts";

/** Where the address of the person's post is kept until the next page has loaded. */
const key = "webmcp-posted-to";

const sentBack = new WeakSet<Element>();

/** Reports whether the server drew a control in answer to the person's post, and they have not sent or reset it since. */
export function isSentBack(element: Element): boolean {
  return sentBack.has(element);
}

export function noteWhatWasSentBack(): void {
  const [visit] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const postedTo = inStorage((storage) => storage.getItem(key));
  inStorage((storage) => storage.removeItem(key));
  if (postedTo !== location.href || visit?.redirectCount) return;
  for (const form of document.forms) {
    if (postsTo(form) === postedTo)
      for (const control of controlsOf(form).filter(isUsable)) if (control.type !== "submit") sentBack.add(control);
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

if (inBrowser) {
  for (const type of ["submit", "reset"]) {
    addEventListener(type, (event) => {
      const form = event.target as HTMLFormElement;
      for (const control of controlsOf(form)) sentBack.delete(control);
      if (event instanceof SubmitEvent && !event.defaultPrevented)
        inStorage((storage) => storage.setItem(key, postsTo(form)));
    });
  }
}
