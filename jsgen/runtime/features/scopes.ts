// Offers a tool while one of its scopes is active, and watches the markup that bears on the list.

import { sleep } from "../core/wait.ts";
import { schedule, toolList } from "../host/registration.ts";
import { statusOf } from "../host/status.ts";
import { warnOnce } from "../page/document.ts";
import type { Lifetime, Runtime } from "../page/runtime.ts";
import { activeScopeNames, declaredScopes, unknownScopes } from "../page/scopes.ts";
import { hasDocument } from "../page/shared.ts";
import { unshadowed } from "../page/unshadowed.ts";

const markedSelector = "[data-webmcp-scope],[data-webmcp-opens],form[tooldescription]";
/** For how many milliseconds waitForScope waits, when the caller gives no signal. */
const patience = 5000;

export function install(runtime: Runtime, signal: AbortSignal): void {
  let marked: Element[] = [];
  runtime.hooks.offer.push((tools, listing) => {
    if (listing === "complete") return tools;
    marked = [...document.querySelectorAll(markedSelector)];
    const active = activeScopeNames(runtime);
    for (const scope of unknownScopes(active)) {
      warnOnce(`No tool has the scope "${scope}". The scopes are: ${[...declaredScopes()].join(", ")}.`);
    }
    return tools.filter(({ scopes }) => scopes?.some((scope) => active.has(scope)) ?? true);
  });
  observeMarkup(() => marked.some((element) => !unshadowed(element).isConnected), signal);
  document.addEventListener("readystatechange", schedule);
}

export async function waitForScope(runtime: Runtime, scope: string, options?: Lifetime): Promise<boolean> {
  const signal = options?.signal ?? AbortSignal.timeout(patience);
  for (; hasDocument() && !signal.aborted; await sleep(10)) {
    if (!activeScopeNames(runtime).has(scope)) continue;
    schedule();
    await statusOf(runtime);
    return true;
  }
  return false;
}

/** Reconciles only for mutations that may bear on the tools, so that other work on the page stays cheap. */
function observeMarkup(hasLostMarkup: () => boolean, signal: AbortSignal): void {
  const { pausedObservers } = toolList();
  let batches = 0;
  let countingSince = 0;
  const observer = new MutationObserver((records) => {
    if (!hasDocument()) return;
    if (records.some(mayChangeTools) || hasLostMarkup()) schedule();
    batches++;
    if (batches % 16) return;
    // When 16 batches come within 50 ms, searching the document once afterwards is cheaper than examining each.
    if (performance.now() - countingSince < 50) {
      pausedObservers.add(observer);
      observer.disconnect();
      setTimeout(resume);
    }
    countingSince = performance.now();
  });
  const resume = (): void => {
    pausedObservers.delete(observer);
    if (signal.aborted || !hasDocument()) return;
    observer.observe(document, {
      subtree: true,
      childList: true,
      attributes: true,
      attributeFilter: ["data-webmcp-scope", "data-webmcp-opens", "data-webmcp-choices", "open", "toolname"],
    });
    schedule();
  };
  resume();
  signal.addEventListener("abort", () => observer.disconnect());
}

function mayChangeTools(record: MutationRecord): boolean {
  for (let i = 0, added = record.addedNodes; i < added.length; i++) {
    const node = unshadowed(added[i] as Element);
    if (node.nodeType === 1 && (node.matches(markedSelector) || node.querySelector(markedSelector))) return true;
  }
  return record.type === "attributes";
}
