import type { Result } from "./contract.ts";
import css from "./form-review.css";
import { cancelled, failure } from "./result.ts";
import { unshadowed } from "./unshadowed.ts";

/** Marks a form that waits for the person, for style sheets and the test kit. */
const mark = "data-webmcp-review";

/** Calls a listener for one of a form's events, before the page's own listeners, until the signal aborts. */
export function listenFirst(
  form: HTMLFormElement,
  type: string,
  signal: AbortSignal,
  listener: (event: Event) => void,
) {
  const root = unshadowed(form).getRootNode();
  const ofForm = (event: Event) => event.target === form && listener(event);
  (root instanceof ShadowRoot ? root : window).addEventListener(type, ofForm, { capture: true, signal });
}

/**
 * Waits for the person to submit a form, and takes that submission from the page, whose script would send it as the
 * person's. It returns the call's result if they do not. The focus stays, so that a key meant for the page submits nothing.
 */
export async function review(element: HTMLFormElement, signal: AbortSignal): Promise<SubmitEvent | Result> {
  if (signal.aborted) return cancelled();
  const form = unshadowed(element);
  const root = form.getRootNode() as Document | ShadowRoot;
  // A constructed sheet needs no allowance in a Content-Security-Policy.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  root.adoptedStyleSheets.push(sheet);
  form.setAttribute(mark, "");

  const waiting = new AbortController();
  let timer: number | undefined;
  const outcome = await new Promise<SubmitEvent | Result>((end) => {
    listenFirst(element, "submit", waiting.signal, (event) => {
      event.preventDefault();
      event.stopImmediatePropagation();
      end(event as SubmitEvent);
    });
    listenFirst(element, "reset", waiting.signal, () => {
      end(failure("DECLINED", "The form was reset, and nothing was sent. Ask the person before trying again."));
    });
    signal.addEventListener("abort", () => end(cancelled()), { signal: waiting.signal });
    // A morph keeps the element, and removes the mark along with what was filled in.
    timer = setInterval(() => (form.isConnected && form.hasAttribute(mark)) || end(formGone()), 100);
  });
  waiting.abort();
  clearInterval(timer);
  form.removeAttribute(mark);
  root.adoptedStyleSheets = root.adoptedStyleSheets.filter((other) => other !== sheet);
  return outcome;
}

export function formGone(): Result {
  return failure("CONFLICT", "The page redrew or removed the form, and nothing was sent. List the tools again.");
}
