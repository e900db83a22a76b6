// Offers a tool while one of its scopes is active, and watches the markup that bears on the list.

import type { Values } from "../core/spec.ts";
import { sleep } from "../core/wait.ts";
import { schedule, toolList } from "../host/registration.ts";
import { statusOf } from "../host/status.ts";
import { warnOnce } from "../page/document.ts";
import { agrees, foremost, valuesOf, watchForArrival } from "../page/record.ts";
import type { Lifetime, Runtime } from "../page/runtime.ts";
import { activeScopeNames, activeScopes, declaredScopes, ignored, unknownScopes } from "../page/scopes.ts";
import { hasDocument, keepUntilReleased, shared } from "../page/shared.ts";
import { unshadowed } from "../page/unshadowed.ts";

const markedSelector = "[data-webmcp-scope],[data-webmcp-opens],form[tooldescription]";
/** For how many milliseconds waitForScope waits, when the caller gives no signal. */
const patience = 5000;

export function install(runtime: Runtime, signal: AbortSignal): void {
  let marked: Element[] = [];
  runtime.hooks.offer.push((tools, listing) => {
    if (listing === "complete") return tools;
    marked = [...document.querySelectorAll(markedSelector)];
    // The browser would make a tool of such a form by itself, and could give it the name of one of ours.
    for (const form of document.querySelectorAll(`form[toolname]:is(${ignored})`))
      unshadowed(form).removeAttribute("toolname");
    const active = activeScopeNames(runtime);
    for (const scope of unknownScopes(active)) {
      warnOnce(`No tool has the scope "${scope}". The scopes are: ${[...declaredScopes()].join(", ")}.`);
    }
    return tools.filter(({ scopes }) => scopes?.some((scope) => active.has(scope)) ?? true);
  });
  runtime.hooks.around.push((call, next) => {
    if (!call.spec.page) return next(call);
    const end = keepUntilReleased(pageCalls(), { hasArrived: watchForArrival([runtime]) });
    return next(call).finally(end);
  });
  observeMarkup(() => marked.some((element) => !unshadowed(element).isConnected), signal);
  document.addEventListener("readystatechange", schedule);
}

export async function waitForScope(
  runtime: Runtime,
  scope: string,
  options?: Lifetime & { values?: Values | undefined },
): Promise<boolean> {
  if (!hasDocument()) return false;
  const { values, signal = AbortSignal.timeout(patience) } = options ?? {};
  const hasArrived = [...pageCalls()].at(-1)?.hasArrived;
  const isThere = (): boolean => {
    if (!values) return hasArrived?.([scope]) ?? activeScopeNames(runtime).has(scope);
    const wanted = { scopeFields: Object.keys(values), choiceFields: [] };
    const sources = activeScopes(runtime).flatMap(([name, from]) => (name === scope ? from : []));
    const first = foremost(
      sources.filter((from) => !wanted.scopeFields.length || Object.keys(valuesOf(from, wanted)).length),
    );
    return first.length > 0 && first.every((from) => agrees(values, valuesOf(from, wanted)));
  };
  for (; hasDocument() && !signal.aborted; await sleep(10)) {
    if (!isThere()) continue;
    schedule();
    await statusOf(runtime);
    return true;
  }
  return false;
}

/** The calls of page tools that are under way. Each can tell what has been activated since it began. */
function pageCalls(): Set<{ hasArrived(scopes: string[]): boolean }> {
  return shared("pageCalls", () => new Set());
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
      attributeFilter: [
        "data-webmcp-scope",
        "data-webmcp-opens",
        "data-webmcp-choices",
        "data-webmcp-ignore",
        "open",
        "toolname",
      ],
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
