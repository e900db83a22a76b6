import { warnOnce } from "./document.ts";
import { state, type Values } from "./state.ts";

const marks = "[data-webmcp-scope],form[toolname]";

/** Lists each activation with its element or its values: the document's in order, then the script's. */
export function activeScopes(): [scope: string, from: Element | Values | undefined][] {
  const active: ReturnType<typeof activeScopes> = [];
  state.marked = [...document.querySelectorAll(marks)];
  for (const element of state.marked) {
    if (element.closest("dialog:not([open])")) continue;
    for (const scope of element.getAttribute("data-webmcp-scope")?.match(/\S+/g) ?? []) active.push([scope, element]);
  }
  for (const { scope, values } of state.activations) active.push([scope, values]);
  return active;
}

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
  const matters = (record: MutationRecord): boolean => {
    for (let i = 0, added = record.addedNodes; i < added.length; i++) {
      const node = added[i] as Element;
      if (node.nodeType === 1 && (node.matches(marks) || node.querySelector(marks))) return true;
    }
    return record.type === "attributes";
  };
  let batches = 0;
  let since = 0;
  const observer = new MutationObserver((records) => {
    if (records.some(matters) || state.marked.some((element) => !element.isConnected)) changed();
    if (++batches % 16) return;
    // In a storm of changes, one look at the whole page afterwards costs less than hearing of each.
    if (performance.now() - since < 50) {
      state.blind = true;
      observer.disconnect();
      setTimeout(observe);
    }
    since = performance.now();
  });
  const observe = (): void => {
    state.blind = false;
    observer.observe(document, {
      subtree: true,
      childList: true,
      attributeFilter: ["data-webmcp-scope", "open", "toolname"],
    });
    changed();
  };
  observe();
  return observer;
}
