// The entry point that jsgen writes calls start, and exports the other functions with the runtime bound to them.

import type { CallOptions, Result, Settings, Source, Status } from "./core/contract.ts";
import type { Spec } from "./core/spec.ts";
import { clashOf } from "./host/offered.ts";
import { schedule } from "./host/registration.ts";
import { statusOf } from "./host/status.ts";
import { runCall } from "./page/call.ts";
import { connect, namedEndpoint } from "./page/connect.ts";
import { isCopyOf } from "./page/copies.ts";
import { warnOnce } from "./page/document.ts";
import {
  type Activation,
  type BundleOrigin,
  type Feature,
  type Kept,
  type Lifetime,
  type Listener,
  ownerOf,
  type Runtime,
  runtimes,
} from "./page/runtime.ts";
import { watchEdits } from "./page/saves.ts";
import { hasDocument, keepUntilReleased, shared } from "./page/shared.ts";

/** Makes a bundle's runtime, or takes over that of an earlier copy of it. The address is the module's own. */
export function start(specs: Spec[], features: Feature[], address: string | undefined, isServed: boolean): Runtime {
  const url = address && /^(https?|file):/.test(address) ? new URL(address) : undefined;
  const origin: BundleOrigin = { url, isServed };
  const earlier = hasDocument() ? runtimes().find((each) => isCopyOf(each, origin, specs)) : undefined;
  earlier?.lifetime.abort();
  const kept: Kept = earlier ?? {
    settings: {},
    activations: new Set(),
    implementations: new Set(),
    listeners: new Set(),
    folders: new Set(),
  };
  const runtime = kept as Runtime;
  Object.assign(runtime, {
    origin,
    specs: new Map(specs.map((spec) => [spec.name, spec])),
    connection: connect(runtime),
    hooks: { offer: [], builtIn: [], outer: [], around: [], ended: [] },
    lifetime: new AbortController(),
    call: (name, input, options) => runCall(runtime, name, input, options),
  } satisfies Omit<Runtime, keyof Kept>);
  if (!hasDocument()) return runtime;

  if (!earlier) runtimes().push(runtime);
  if (url) runtime.folders.add(new URL(".", url).href);
  origin.wasNamed = !!namedEndpoint(runtime);
  watchEdits();
  exposeGlobal();
  for (const install of features) install(runtime, runtime.lifetime.signal);
  const clash = clashOf(runtime);
  if (clash) warnOnce(clash);
  schedule();
  return runtime;
}

/** Gives scripts that cannot import the tools of every bundle. */
function exposeGlobal(): void {
  const all = {
    tools: Object.assign({}, ...runtimes().map(toolsOf).reverse()),
    callTool: (name: string, input?: unknown, source?: Source) =>
      callTool(ownerOf(name) ?? (runtimes()[0] as Runtime), name, input, source),
    status: () => statusOf(),
  };
  Object.assign(window, {
    __webmcp: Object.assign(
      shared("global", () => ({})),
      all,
    ),
  });
}

export function toolsOf(runtime: Runtime): Record<string, (input?: unknown, options?: CallOptions) => Promise<Result>> {
  return Object.fromEntries(
    [...runtime.specs.keys()].map((name) => [
      name,
      (input?: unknown, options?: CallOptions) =>
        runtime.call(name, input, { ...options, source: options?.source ?? "human" }),
    ]),
  );
}

export function callTool(runtime: Runtime, name: string, input?: unknown, source?: Source): Promise<Result> {
  return runtime.call(name, input, { source });
}

export function activate(runtime: Runtime, scope: string, options?: Lifetime & Omit<Activation, "scope">): () => void {
  return keepUntilReleased(runtime.activations, { ...options, scope }, options?.signal, schedule);
}

export function subscribe(runtime: Runtime, listener: Listener, options?: Lifetime): () => void {
  return keepUntilReleased(runtime.listeners, { listener }, options?.signal);
}

export function configure(runtime: Runtime, settings: Settings): void {
  Object.assign(runtime.settings, settings);
  schedule();
}

export function status(runtime: Runtime): Promise<Status> {
  return statusOf(runtime);
}

export async function recheck(runtime: Runtime): Promise<void> {
  await runtime.hooks.recheck?.();
  await statusOf(runtime);
}
