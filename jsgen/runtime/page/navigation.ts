import { beginLeaving, noteLoading } from "./leaving.ts";
import { shared } from "./shared.ts";

export interface Navigating extends Event {
  navigationType: string;
  userInitiated: boolean;
  sourceElement?: Element | null;
  formData: FormData | null;
  downloadRequest: string | null;
  destination: { url: string; sameDocument: boolean };
}

interface Postponed {
  /** One function for each agent's call that is about to return. It makes that call stop waiting for the page. */
  returningCalls: Set<() => void>;
  /** Starts the navigation that was put off. */
  resume?: (() => void) | undefined;
  endLeaving?: (() => void) | undefined;
}

function postponed(): Postponed {
  return shared("navigation", () => {
    // The listener stays: adding or removing it costs a message to the browser's process.
    (globalThis as { navigation?: EventTarget }).navigation?.addEventListener("navigate", intercept);
    return { returningCalls: new Set() };
  });
}

function intercept(event: Event): void {
  const state = postponed();
  const { navigationType: type, destination, userInitiated, formData, downloadRequest } = event as Navigating;
  if (!state.returningCalls.size || destination.sameDocument || downloadRequest !== null) return;
  for (const returnNow of state.returningCalls) returnNow();
  if (event.defaultPrevented) return;
  if (userInitiated || formData || type === "traverse") {
    noteLoading();
    return;
  }
  event.preventDefault();
  state.endLeaving ??= beginLeaving();
  state.resume = () => {
    state.endLeaving?.();
    state.endLeaving = undefined;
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
  const state = postponed();
  state.returningCalls.add(returnNow);
  return () => {
    state.returningCalls.delete(returnNow);
    if (state.returningCalls.size || !state.resume) return;
    setTimeout(state.resume);
    state.resume = undefined;
  };
}
