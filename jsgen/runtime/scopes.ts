import { warnOnce } from "./document.ts";
import { type Activation, state } from "./state.ts";
import { unshadowed } from "./unshadowed.ts";

const markedSelector = "[data-webmcp-scope],[data-webmcp-opens],form[tooldescription]";

/** Lists the active scopes: first those in markup, each with its element, then those of activate. */
export function activeScopes(): [scope: string, from: Element | Activation][] {
  const active: ReturnType<typeof activeScopes> = [];
  state.markedElements = [...document.querySelectorAll(markedSelector)];
  for (const element of state.markedElements) {
    if (unshadowed(element).closest("dialog:not([open])")) continue;
    for (const scope of unshadowed(element).getAttribute("data-webmcp-scope")?.match(/\S+/g) ?? [])
      active.push([scope, element]);
  }
  for (const activation of state.activations) active.push([activation.scope, activation]);
  return active;
}

/** Returns the names of the active scopes, and warns of any that no tool has. */
export function activeScopeNames(): Set<string> {
  const names = new Set(activeScopes().map(([scope]) => scope));
  const known = new Set([...state.specs.values()].flatMap((spec) => spec.scopes ?? []));
  for (const scope of names) {
    if (!known.has(scope)) warnOnce(`No tool has the scope "${scope}". The scopes are: ${[...known].join(", ")}.`);
  }
  return names;
}

/** Calls changed only for mutations that may bear on the tools, so that other work on the page stays cheap. */
export function observeScopes(changed: () => void): MutationObserver {
  const mayChangeTools = (record: MutationRecord): boolean => {
    for (let i = 0, added = record.addedNodes; i < added.length; i++) {
      const node = unshadowed(added[i] as Element);
      if (node.nodeType === 1 && (node.matches(markedSelector) || node.querySelector(markedSelector))) return true;
    }
    return record.type === "attributes";
  };
  let batches = 0;
  let countingSince = 0;
  const observer = new MutationObserver((records) => {
    if (records.some(mayChangeTools) || state.markedElements.some((element) => !unshadowed(element).isConnected))
      changed();
    batches++;
    if (batches % 16) return;
    // When 16 batches come within 50 ms, searching the document once afterwards is cheaper than examining each.
    if (performance.now() - countingSince < 50) {
      state.observerPaused = true;
      observer.disconnect();
      setTimeout(observe);
    }
    countingSince = performance.now();
  });
  const observe = (): void => {
    state.observerPaused = false;
    observer.observe(document, {
      subtree: true,
      childList: true,
      attributeFilter: ["data-webmcp-scope", "data-webmcp-opens", "data-webmcp-choices", "open", "toolname"],
    });
    changed();
  };
  observe();
  return observer;
}
