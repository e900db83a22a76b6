import type { CallEnded, CallStarted, Result, Source } from "./contract.ts";
import { announce } from "./document.ts";
import { postponeNavigation } from "./navigation.ts";
import { settled } from "./reconcile.ts";
import { type Spec, state } from "./state.ts";
import { failure, writes } from "./transport.ts";

const longestHold = 2000;

/** Tells the page of a call, and returns its result once the page and its tools have caught up. */
export async function observed(
  spec: Spec,
  input: unknown,
  source: Source | undefined,
  run: (guardNavigation: () => void) => Promise<Result>,
): Promise<Result> {
  const began = performance.now();
  const started: CallStarted = { phase: "call", id: ++state.calls, tool: spec.name, source, input, start: Date.now() };
  const holds: unknown[] = [];
  const waitUntil = (redrawn: unknown): void => {
    holds.push(Promise.resolve(redrawn).catch(reportError));
  };
  const tell = (event: CallStarted | CallEnded): CallStarted | CallEnded => {
    const shown = (spec.secrets && state.parts.mask?.(spec, event)) ?? event;
    for (const { listener } of [...state.listeners]) {
      const heard = (async () => listener(shown))().catch(reportError);
      if (event !== started) holds.push(heard);
    }
    announce(event.phase, shown);
    return shown;
  };

  let stopWaiting = (): void => {};
  const impatience = new Promise<void>((resolve) => {
    stopWaiting = resolve;
  });
  let resumeNavigation: (() => void) | undefined;
  const guardNavigation = (): void => {
    if (source === "agent") resumeNavigation ??= postponeNavigation(stopWaiting);
  };

  tell(started);
  const result = await run(guardNavigation).catch((error: unknown) => {
    reportError(error);
    return failure("INTERNAL", "The page's script failed. Its console has the cause.");
  });
  guardNavigation();
  const earlier = htmxRequests();
  const duration = performance.now() - began;
  const copy: Result = JSON.parse(JSON.stringify(result)); // a listener cannot spoil the caller's
  const shown = tell({ ...started, phase: "result", result: copy, duration, waitUntil });
  if (result.success && writes(spec)) announce("write", shown);

  const timer = setTimeout(stopWaiting, longestHold);
  const requests = htmxRequests().filter((element) => !earlier.includes(element));
  await Promise.race([caughtUp(holds, requests, !!spec.page), impatience]);
  requests.length = 0;
  clearTimeout(timer);
  resumeNavigation?.();
  return result;
}

const htmxBusy = "htmx-request";

function htmxRequests(): Element[] {
  const busy = document.getElementsByClassName(htmxBusy);
  return busy.length ? [...busy] : [];
}

async function caughtUp(holds: unknown[], requests: Element[], ranInPage: boolean): Promise<void> {
  await Promise.all(holds);
  while (requests.some((element) => element.classList.contains(htmxBusy))) {
    await new Promise((resume) => setTimeout(resume, 5));
  }
  // A framework renders in one task and runs effects in another. Timers would crawl in a background tab.
  for (let tasks = holds.length || ranInPage ? 3 : 0; tasks--; ) {
    await new Promise((resume) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = resume;
      port2.postMessage(0);
    });
  }
  await settled();
}
