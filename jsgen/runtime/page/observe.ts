import type { OnProgress } from "../core/connection.ts";
import type { CallOptions, CallStarted, Result } from "../core/contract.ts";
import { failure, mayHaveWritten } from "../core/result.ts";
import type { Spec } from "../core/spec.ts";
import { expectToolChange } from "../host/modelcontext.ts";
import { announce, reportException } from "./document.ts";
import { postponeNavigation } from "./navigation.ts";
import { busyHtmxElements, redrawn } from "./redraw.ts";
import type { Call, CallEvent, Runtime } from "./runtime.ts";
import { shared } from "./shared.ts";

/** How many milliseconds a page may take to redraw before the caller gets its result anyway. */
const longestRedraw = 2000;

/**
 * Runs a call between its two events, and returns the result once the page and its tools have caught up.
 */
export async function observe(
  runtime: Runtime,
  spec: Spec,
  input: unknown,
  { source, signal }: CallOptions,
  run: (call: Call) => Promise<Result>,
): Promise<Result> {
  const began = performance.now();
  const ids = shared("calls", () => ({ last: 0 }));
  ids.last++;
  const call: CallStarted = { phase: "call", id: ids.last, tool: spec.name, source, input, start: Date.now() };

  let stopWaiting = (): void => {};
  const waitingStopped = new Promise<void>((resolve) => {
    stopWaiting = resolve;
  });
  let resumeNavigation: (() => void) | undefined;
  const guardNavigation = (): void => {
    if (source === "agent") resumeNavigation ??= postponeNavigation(stopWaiting);
  };

  publish(runtime, spec, call);
  const progress: OnProgress = (report) => announce("progress", { ...report, id: call.id, tool: call.tool });
  const result = await run({ spec, source, signal, progress, guardNavigation }).catch(pageFailure);
  guardNavigation();

  const redraws: unknown[] = [];
  const waitUntil = (redraw: unknown): void => {
    redraws.push(Promise.resolve(redraw).catch(reportException));
  };
  const alreadyBusy = busyHtmxElements();
  // Listeners get a copy of the result, so that they cannot change the caller's.
  const copy: Result = JSON.parse(JSON.stringify(result));
  const duration = performance.now() - began;
  const published = publish(runtime, spec, { ...call, phase: "result", result: copy, duration, waitUntil }, result);
  if (mayHaveWritten(spec, result)) announce("write", published);
  const ownRedraws = runtime.hooks.ended.map((ended) => ended(spec, result, source)).filter(Boolean);
  const ownRedrawn = ownRedraws.map((redraw) => Promise.resolve(redraw).catch(reportException));
  // A page tool may have made calls of its own, which did not wait for their listeners.
  const unfinished = shared("redraws", () => new Set<unknown>());
  redraws.push(...ownRedrawn, ...(spec.page ? unfinished : []));

  const timer = setTimeout(stopWaiting, longestRedraw);
  const htmxElements = busyHtmxElements().filter((element) => !alreadyBusy.includes(element));
  const mayRender = redraws.length > 0 || !!spec.page;
  const caughtUp: Promise<void> = Promise.race([redrawn(redraws, htmxElements, mayRender), waitingStopped]).then(() => {
    htmxElements.length = 0; // This ends the polling for a request that outlasted the wait.
    clearTimeout(timer);
    unfinished.delete(caughtUp);
  });
  if (mayRender || htmxElements.length) expectToolChange(caughtUp);
  if (source === "human") {
    // An agent reads the page next, but a person's button should not stay busy while listeners refetch.
    unfinished.add(caughtUp);
    await Promise.race([redrawn(ownRedrawn, [], ownRedrawn.length > 0 || !!spec.page), caughtUp]);
  } else await caughtUp;
  resumeNavigation?.();
  return result;
}

/** Ends a call that is not sent, with its events. */
export function refuse(runtime: Runtime, spec: Spec, options: CallOptions, refusal: Result): Promise<Result> {
  return observe(runtime, spec, null, options, async () => refusal);
}

/** Reports an exception in the page's code to the console, and returns what the caller is told of it. */
export function pageFailure(error: unknown): Result {
  reportException(error);
  return failure("INTERNAL", "The page's script failed. Its console has the cause.");
}

/** Gives an event to the listeners and the document, and returns it as they saw it: without its secrets. */
function publish(runtime: Runtime, spec: Spec, event: CallEvent, result?: Result): CallEvent {
  const published = (spec.secrets && runtime.hooks.mask?.(spec, event, result)) ?? event;
  for (const { listener } of [...runtime.listeners]) {
    const handled = (async () => listener(published))().catch(reportException);
    if (event.phase === "result") event.waitUntil(handled);
  }
  announce(event.phase, published);
  return published;
}
