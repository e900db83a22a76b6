// The page has one list of tools, whatever its bundles. One reconciler makes the host's list match it.

import type { Result } from "../core/contract.ts";
import { isWrite } from "../core/spec.ts";
import { sleep } from "../core/wait.ts";
import { announce, warnOnce } from "../page/document.ts";
import { leaving, leavingRefusal } from "../page/leaving.ts";
import { type Limits, ownerOf, runtimes, type Tool } from "../page/runtime.ts";
import { hasDocument, keepUntilReleased, shared } from "../page/shared.ts";
import { addTool, expectToolChange, explainRefusal, findHost, type Host, hasLimits } from "./modelcontext.ts";
import { fingerprint, offeredTools } from "./offered.ts";
import { awaitHost } from "./polyfill.ts";

/** A tool that has been handed to the host. */
interface Registration {
  host: Host;
  tool: Tool;
  /** Aborting this removes the tool. */
  controller: AbortController;
  /** Resolves, and never rejects, once the host has accepted or refused the tool. */
  answered?: Promise<void>;
  /** Why the host refused the tool, if it did. */
  refusal?: string;
}

interface ToolList {
  registrations: Map<string, Registration>;
  /** What the page offered when it was last reconciled. A tool that is running, or a host's limits, can make the host's list differ. */
  offered: Map<string, Tool>;
  /** The calls that an agent is waiting for. A host that passes a signal also answers a call whose tool has gone. */
  running: Set<{ name: string; hasSignal: boolean }>;
  /** Has an entry for each observer that is disconnected for a moment, so that the page may change without notice. */
  pausedObservers: Set<object>;
  /** Resolves when the server has answered what bears on the list, such as which tools this person may use. */
  answered?: Promise<unknown>;
  isScheduled?: boolean;
  isScheduledSoon?: boolean;
}

export function toolList(): ToolList {
  return shared("tools", () => ({
    registrations: new Map(),
    offered: new Map(),
    running: new Set(),
    pausedObservers: new Set(),
  }));
}

/** Reconciles once the running script is done, so that a mount, an unmount and a mount are one change. */
export function schedule(): void {
  if (!hasDocument() || toolList().isScheduled) return;
  toolList().isScheduled = true;
  queueMicrotask(reconcile);
}

/** Reconciles within a moment, for changes that are too frequent to examine one by one. */
export function scheduleSoon(): void {
  if (!hasDocument() || toolList().isScheduledSoon) return;
  const list = toolList();
  list.isScheduledSoon = true;
  setTimeout(() => {
    list.isScheduledSoon = false;
    schedule();
  }, 200);
}

/** Resolves when the host has the tools that the page calls for. */
export async function settled(): Promise<void> {
  const { pausedObservers, registrations } = toolList();
  await undefined; // The mutation observer runs here, and may schedule the reconciler.
  if (pausedObservers.size) schedule();
  await undefined; // The reconciler runs here.
  await Promise.all([...registrations.values()].map((registration) => registration.answered));
}

/** Reports whether an agent can call a tool now. */
export function isAvailable(name: string): boolean {
  const registration = toolList().registrations.get(name);
  return !!registration && !registration.refusal && toolList().offered.has(name);
}

function limitsOf(host: Host): Limits | undefined {
  return hasLimits(host) ? runtimes().find(({ hooks }) => hooks.limits)?.hooks.limits : undefined;
}

function isCurrent({ tool }: Registration, wanted: Tool | undefined): boolean {
  return !!wanted && fingerprint(tool) === fingerprint(wanted) && tool.variant === wanted.variant;
}

/** Makes the host's tools match the page, in one step. Nothing else registers or removes one. */
function reconcile(): void {
  const list = toolList();
  const { registrations, running } = list;
  list.isScheduled = false;
  const host = findHost();
  if (!host) {
    awaitHost(schedule);
    return;
  }
  let change: Promise<void> | undefined;
  const beginChange = (): void => {
    if (change) return;
    change = settled().then(() => announce("change"));
    expectToolChange(change);
  };
  const limits = limitsOf(host);
  const offered = offeredTools(limits ? "stable" : "exact");
  if (`${[...offered.keys()]}` !== `${[...list.offered.keys()]}`) beginChange();
  list.offered = offered;
  const wanted = limits?.fit(offered, new Map([...registrations].map(([name, { tool }]) => [name, tool]))) ?? offered;
  for (const [name, registration] of registrations) {
    if (isCurrent(registration, wanted.get(name)) && registration.host === host) continue;
    // Some hosts lose the result of a tool that is removed while it runs. The others can be given its new schema at once.
    if ([...running].some((call) => call.name === name && !(wanted.has(name) && call.hasSignal))) continue;
    beginChange();
    registrations.delete(name);
    registration.controller.abort();
  }
  for (const [name, tool] of wanted) {
    if (registrations.has(name)) continue;
    beginChange();
    registrations.set(name, register(host, tool));
  }
}

function register(host: Host, tool: Tool): Registration {
  const registration: Registration = { host, tool, controller: new AbortController() };
  const { signal } = registration.controller;
  registration.answered = addTool(host, tool, (input, cancel) => execute(registration, input, cancel), signal).catch(
    (error) => {
      if (signal.aborted) return;
      registration.refusal = explainRefusal(error);
      warnOnce(registration.refusal);
    },
  );
  return registration;
}

/** Runs an agent's call, and keeps its tool registered until the agent has the result or has given up. */
async function execute(registration: Registration, input: unknown, signal?: AbortSignal): Promise<Result> {
  const { name, runtime } = registration.tool;
  const { departures, staying } = leaving();
  if (departures.size) return leavingRefusal();
  // A read can be made again if its result is lost.
  if (staying && !registration.tool.run && isWrite(registration.tool)) {
    return (await staying) ? execute(registration, input, signal) : leavingRefusal();
  }
  const refusal = limitsOf(registration.host)?.refusal(name);
  if (refusal) return refusal;
  const list = toolList();
  const end = keepUntilReleased(list.running, { name, hasSignal: !!signal });
  const isOutOfDate = () => !isCurrent(list.registrations.get(name) ?? registration, list.offered.get(name));
  const result = (ownerOf(name) ?? runtime).call(name, input, { source: "agent", signal });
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
