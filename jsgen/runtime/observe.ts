import type { CallStarted, Result, Source } from "./contract.ts";
import { announce } from "./document.ts";
import { expectToolChange } from "./host.ts";
import { withFloats } from "./json.ts";
import { postponeNavigation } from "./navigation.ts";
import { busyHtmxElements, redrawn } from "./redraw.ts";
import { failure } from "./result.ts";
import { isWrite, type Spec } from "./spec.ts";
import { type CallEvent, type OnProgress, state } from "./state.ts";

/** How many milliseconds a page may take to redraw before the caller gets its result anyway. */
const longestRedraw = 2000;

/**
 * Runs a call between its two events, and returns the result once the page and its tools have caught up.
 * If run goes on to the page's own code, it calls guardNavigation first, so that navigating cannot lose the result.
 */
export async function observe(
  spec: Spec,
  input: unknown,
  source: Source | undefined,
  run: (guardNavigation: () => void, progress: OnProgress) => Promise<Result>,
): Promise<Result> {
  const began = performance.now();
  state.lastCallId++;
  const call: CallStarted = { phase: "call", id: state.lastCallId, tool: spec.name, source, input, start: Date.now() };

  let stopWaiting = (): void => {};
  const waitingStopped = new Promise<void>((resolve) => {
    stopWaiting = resolve;
  });
  let resumeNavigation: (() => void) | undefined;
  const guardNavigation = (): void => {
    if (source === "agent") resumeNavigation ??= postponeNavigation(stopWaiting);
  };

  publish(spec, call);
  const result = await run(guardNavigation, (report) =>
    announce("progress", { ...report, id: call.id, tool: call.tool }),
  ).catch(pageFailure);
  guardNavigation();
  if (result.success) result.data = withFloats(result.data, spec.dataSchema?.anyOf?.[0] ?? spec.dataSchema);

  const redraws: unknown[] = [];
  const waitUntil = (redraw: unknown): void => {
    redraws.push(Promise.resolve(redraw).catch(reportError));
  };
  const alreadyBusy = busyHtmxElements();
  // Listeners get a copy of the result, so that they cannot change the caller's.
  const copy: Result = JSON.parse(JSON.stringify(result));
  const duration = performance.now() - began;
  const published = publish(spec, { ...call, phase: "result", result: copy, duration, waitUntil }, result);
  if (result.success && isWrite(spec)) announce("write", published);

  const timer = setTimeout(stopWaiting, longestRedraw);
  const htmxElements = busyHtmxElements().filter((element) => !alreadyBusy.includes(element));
  const mayRender = redraws.length > 0 || !!spec.page;
  const caughtUp = Promise.race([redrawn(redraws, htmxElements, mayRender), waitingStopped]);
  if (mayRender || htmxElements.length) expectToolChange(caughtUp);
  await caughtUp;
  htmxElements.length = 0; // This ends the polling for a request that outlasted the wait.
  clearTimeout(timer);
  resumeNavigation?.();
  return result;
}

/** Reports an exception in the page's code to the console, and returns what the caller is told of it. */
export function pageFailure(error: unknown): Result {
  reportError(error);
  return failure("INTERNAL", "The page's script failed. Its console has the cause.");
}

/** Gives an event to the listeners and the document, and returns it as they saw it: without its secrets. */
function publish(spec: Spec, event: CallEvent, result?: Result): CallEvent {
  const published = (spec.secrets && state.parts.withoutSecrets?.(spec, event, result)) ?? event;
  for (const { listener } of [...state.listeners]) {
    const handled = (async () => listener(published))().catch(reportError);
    if (event.phase === "result") event.waitUntil(handled);
  }
  announce(event.phase, published);
  return published;
}
