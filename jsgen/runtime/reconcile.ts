import { call } from "./call.ts";
import type { Result } from "./contract.ts";
import { announce, warnOnce } from "./document.ts";
import { awaitHost, explainRefusal, findHost, type Host, unregisterFromOlderHost } from "./host.ts";
import { activeScopeNames } from "./scopes.ts";
import { inBrowser, type Registration, type Spec, state } from "./state.ts";

/** Reconciles once the running script is done, so that a mount, unmount and mount is one change. */
export function schedule(): void {
  if (!inBrowser || state.scheduled) return;
  state.scheduled = true;
  queueMicrotask(reconcile);
}

/** Resolves when the browser has the tools that the page calls for. */
export async function settled(): Promise<void> {
  await undefined; // lets the mutation observer run
  if (state.blind) schedule();
  await undefined; // and then what was scheduled
  await Promise.all([...state.registrations.values()].map((registration) => registration.answered));
}

function isOffered(spec: Spec, scopes: Set<string>): boolean {
  if (spec.form) return !!state.parts.form?.(spec);
  if (spec.page && ![...state.implementations].some(({ name }) => name === spec.name)) return false;
  return spec.scopes?.some((scope) => scopes.has(scope)) ?? true;
}

function keyOf({ name, title, description, annotations, version }: Spec): string {
  return JSON.stringify([name, title, description, annotations, version, state.settings.exposedTo]);
}

/** Makes the browser's tools match the page. Nothing else registers or removes one. */
function reconcile(): void {
  state.scheduled = false;
  const host = findHost();
  const scopes = activeScopeNames();
  if (!host) {
    awaitHost(schedule);
    return;
  }
  let changed = false;
  for (const [name, registration] of state.registrations) {
    const spec = state.specs.get(name);
    const current = spec && isOffered(spec, scopes) && registration.key === keyOf(spec) && registration.host === host;
    registration.overdue = !current;
    if (current || registration.running) continue; // some hosts lose the result of a tool that is removed
    state.registrations.delete(name);
    registration.controller.abort();
    if (!registration.failure) unregisterFromOlderHost(registration.host, name);
    changed = true;
  }
  for (const spec of state.specs.values()) {
    if (state.registrations.has(spec.name) || !isOffered(spec, scopes)) continue;
    register(host, spec);
    changed = true;
  }
  if (changed) settled().then(() => announce("change"));
}

function register(host: Host, spec: Spec): void {
  const { name, title, description, inputSchema, annotations } = spec;
  const { exposedTo } = state.settings;
  const registration: Registration = { host, key: keyOf(spec), controller: new AbortController(), running: 0 };
  const { signal } = registration.controller;
  const execute = async (input: unknown, options?: { signal?: AbortSignal }): Promise<Result> => {
    registration.running++;
    const result = await call(name, input, { source: "agent", signal: options?.signal });
    setTimeout(() => {
      registration.running--;
      if (registration.overdue) schedule();
    });
    return result;
  };
  state.registrations.set(name, registration);
  registration.answered = (async () => {
    try {
      await host.registerTool(
        { name, description, inputSchema, execute, ...(title && { title }), ...(annotations && { annotations }) },
        { signal, ...(exposedTo && { exposedTo }) },
      );
    } catch (error) {
      if (signal.aborted) return;
      registration.failure = explainRefusal(error);
      warnOnce(registration.failure);
    }
  })();
}
