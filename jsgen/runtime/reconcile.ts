import type { Result } from "./contract.ts";
import { announce, warnOnce } from "./document.ts";
import { awaitHost, expectToolChange, explainRefusal, findHost, unregisterFromOlderHost } from "./host.ts";
import { leavingRefusal, staying } from "./leaving.ts";
import type { Host, HostTool } from "./modelcontext.ts";
import { resultSchema } from "./result.ts";
import { activeScopeNames } from "./scopes.ts";
import { isWrite, type Spec } from "./spec.ts";
import { inBrowser, keepUntilReleased, type Registration, state } from "./state.ts";
import { sleep } from "./wait.ts";

/** Reconciles once the running script is done, so that a mount, an unmount and a mount are one change. */
export function schedule(): void {
  if (!inBrowser || state.reconcileScheduled) return;
  state.reconcileScheduled = true;
  queueMicrotask(reconcile);
}

let scheduledSoon = false;

/** Reconciles within a moment, for changes that are too frequent to examine one by one. */
export function scheduleSoon(): void {
  if (scheduledSoon) return;
  scheduledSoon = true;
  setTimeout(() => {
    scheduledSoon = false;
    schedule();
  }, 200);
}

/** Resolves when the host has the tools that the page calls for. */
export async function settled(): Promise<void> {
  await undefined; // The mutation observer runs here, and may schedule the reconciler.
  if (state.observerPaused) schedule();
  await undefined; // The reconciler runs here.
  await Promise.all([...state.registrations.values()].map((registration) => registration.answered));
}

/** Makes the host's tools match the page. Nothing else registers or removes one. */
function reconcile(): void {
  state.reconcileScheduled = false;
  const host = findHost();
  const scopes = activeScopeNames();
  if (!host) {
    awaitHost(schedule);
    return;
  }
  let offered = [...state.specs.values()].filter((spec) => isOffered(spec, scopes));
  for (const offer of state.parts.offers ?? []) offered = offer(offered);
  const wanted = new Map(offered.map((spec) => [spec.name, spec]));
  let change: Promise<void> | undefined;
  const beginChange = (): void => {
    if (change) return;
    change = settled().then(() => announce("change"));
    expectToolChange(change);
  };
  for (const [name, registration] of state.registrations) {
    const spec = wanted.get(name);
    const upToDate = spec && registration.fingerprint === fingerprint(spec) && registration.host === host;
    registration.removalPending = !upToDate;
    // Some hosts lose the result of a tool that is removed while it runs. The others can be given its new schema at once.
    const mustStay = [...state.running].some((call) => call.name === name && !(spec && call.hasSignal));
    if (upToDate || mustStay) continue;
    beginChange();
    state.registrations.delete(name);
    registration.controller.abort();
    if (!registration.refusal) unregisterFromOlderHost(registration.host, name);
  }
  for (const spec of offered) {
    if (state.registrations.has(spec.name)) continue;
    beginChange();
    register(host, spec);
  }
}

function isOffered(spec: Spec, scopes: Set<string>): boolean {
  if (spec.page && ![...state.implementations].some(({ name }) => name === spec.name)) return false;
  return spec.scopes?.some((scope) => scopes.has(scope)) ?? true;
}

function fingerprint({ name, title, description, annotations, version, dataSchema }: Spec): string {
  return JSON.stringify([name, title, description, annotations, version, dataSchema, state.settings.exposedTo]);
}

function register(host: Host, spec: Spec): void {
  const { name, title, description, inputSchema, dataSchema, annotations, run } = spec;
  const { exposedTo } = state.settings;
  const controller = new AbortController();
  const registration: Registration = { host, fingerprint: fingerprint(spec), run, controller };
  const tool: HostTool = {
    name,
    description,
    // Chromium 156 gives DevTools clients no schema at all if it has a letter such as é and nothing past U+00FF.
    // The thin space is past that.
    inputSchema: /[\x80-\xff]/.test(JSON.stringify(inputSchema))
      ? { ...inputSchema, description: `${inputSchema.description ?? ""}\u2009` }
      : inputSchema,
    execute: (input, options) => execute(name, input, options?.signal),
    ...(title && { title }),
    ...(dataSchema && { outputSchema: resultSchema(dataSchema) }),
    ...(annotations && { annotations }),
  };
  state.registrations.set(name, registration);
  registration.answered = (async () => {
    try {
      if (spec.form) await undefined; // A polyfill that made a tool of the form gives its name up in a mutation observer.
      await host.registerTool(tool, { signal: controller.signal, ...(exposedTo && { exposedTo }) });
    } catch (error) {
      if (controller.signal.aborted) return;
      registration.refusal = explainRefusal(error);
      warnOnce(registration.refusal);
    }
  })();
}

/** Runs an agent's call, and keeps its tool registered until the agent has the result or has given up. */
function execute(name: string, input: unknown, signal?: AbortSignal): Promise<Result> {
  if (state.departures.size) return Promise.resolve(leavingRefusal());
  const spec = state.specs.get(name);
  // A read can be made again if its result is lost.
  if (staying && spec && isWrite(spec))
    return staying.then((stayed) => (stayed ? execute(name, input, signal) : leavingRefusal()));
  const end = keepUntilReleased(state.running, { name, hasSignal: !!signal }, undefined);
  const isOutOfDate = () => state.registrations.get(name)?.removalPending;
  const result = state.call(name, input, { source: "agent", signal });
  const givenUp = new Promise((resolve) => signal?.addEventListener("abort", resolve));
  Promise.race([result, givenUp]).then(() => {
    // The host passes the result on before the timer fires.
    const released = sleep(0).then(() => {
      end();
      if (isOutOfDate()) schedule();
    });
    if (isOutOfDate()) expectToolChange(released.then(settled));
  });
  return result;
}
