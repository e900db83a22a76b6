interface NavigateEvent extends Event {
  navigationType: string;
  userInitiated: boolean;
  formData: FormData | null;
  downloadRequest: string | null;
  destination: { url: string; sameDocument: boolean };
}

/** For each agent's call that is about to return, what ends its waiting. */
const returning = new Set<() => void>();
let resume: (() => void) | undefined;

function intercept(event: Event): void {
  const { navigationType: type, destination, userInitiated, formData, downloadRequest } = event as NavigateEvent;
  if (!returning.size || destination.sameDocument || downloadRequest !== null) return;
  for (const hurry of returning) hurry();
  if (userInitiated || formData || type === "traverse" || event.defaultPrevented) return;
  event.preventDefault();
  resume = () =>
    type === "reload" ? location.reload() : location[type === "push" ? "assign" : "replace"](destination.url);
}

/**
 * Leaving the page loses an agent's result, so this puts off a script's navigation until
 * just after the returned function is called. For any navigation away it calls hurry.
 */
export function postponeNavigation(hurry: () => void): () => void {
  // The listener stays: adding or removing it costs a message to the browser's process.
  (globalThis as { navigation?: EventTarget }).navigation?.addEventListener("navigate", intercept);
  returning.add(hurry);
  return () => {
    returning.delete(hurry);
    if (returning.size || !resume) return;
    setTimeout(resume);
    resume = undefined;
  };
}
