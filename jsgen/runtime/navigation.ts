import { beginLeaving, noteLoading } from "./leaving.ts";

export interface NavigateEvent extends Event {
  navigationType: string;
  userInitiated: boolean;
  sourceElement?: Element | null;
  formData: FormData | null;
  downloadRequest: string | null;
  destination: { url: string; sameDocument: boolean };
}

/** One function for each agent's call that is about to return. It makes that call stop waiting for the page. */
const returningCalls = new Set<() => void>();
/** Starts the navigation that was put off. */
let resume: (() => void) | undefined;
let endLeaving: (() => void) | undefined;

function intercept(event: Event): void {
  const { navigationType: type, destination, userInitiated, formData, downloadRequest } = event as NavigateEvent;
  if (!returningCalls.size || destination.sameDocument || downloadRequest !== null) return;
  for (const returnNow of returningCalls) returnNow();
  if (event.defaultPrevented) return;
  if (userInitiated || formData || type === "traverse") {
    noteLoading();
    return;
  }
  event.preventDefault();
  endLeaving ??= beginLeaving();
  resume = () => {
    endLeaving?.();
    endLeaving = undefined;
    if (type === "reload") location.reload();
    else location[type === "push" ? "assign" : "replace"](destination.url);
    noteLoading();
  };
}

/**
 * Leaving the page loses an agent's result, so this puts off a script's navigation until
 * just after the returned function is called. Whenever the page is about to be left, it calls returnNow.
 */
export function postponeNavigation(returnNow: () => void): () => void {
  // The listener stays: adding or removing it costs a message to the browser's process.
  (globalThis as { navigation?: EventTarget }).navigation?.addEventListener("navigate", intercept);
  returningCalls.add(returnNow);
  return () => {
    returningCalls.delete(returnNow);
    if (returningCalls.size || !resume) return;
    setTimeout(resume);
    resume = undefined;
  };
}
