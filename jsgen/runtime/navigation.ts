interface NavigateEvent extends Event {
  navigationType: string;
  userInitiated: boolean;
  formData: FormData | null;
  downloadRequest: string | null;
  destination: { url: string; sameDocument: boolean };
}

const { navigation } = globalThis as { navigation?: EventTarget };

/**
 * Leaving the page loses an agent's result, so this puts off a script's navigation until
 * just after the returned function is called. For any navigation away it calls leaving.
 */
export function postponeNavigation(leaving: () => void): () => void {
  let resume: (() => void) | undefined;
  const intercept = (event: Event): void => {
    const { navigationType: type, destination, userInitiated, formData, downloadRequest } = event as NavigateEvent;
    if (destination.sameDocument || downloadRequest !== null) return;
    leaving();
    if (userInitiated || formData || type === "traverse" || event.defaultPrevented) return;
    event.preventDefault();
    resume = () =>
      type === "reload" ? location.reload() : location[type === "push" ? "assign" : "replace"](destination.url);
  };
  navigation?.addEventListener("navigate", intercept);
  return () => {
    navigation?.removeEventListener("navigate", intercept);
    if (resume) setTimeout(resume);
  };
}
