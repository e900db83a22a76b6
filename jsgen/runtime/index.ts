import { call } from "./call.ts";
import type { CallOptions, Result, Settings, Source } from "./contract.ts";
import { warnOnce } from "./document.ts";
import { schedule } from "./reconcile.ts";
import { observeScopes } from "./scopes.ts";
import type { Spec } from "./spec.ts";
import { type Activation, inBrowser, keepUntilReleased, type Listener, type Parts, state } from "./state.ts";
import { status } from "./status.ts";

export { status };

interface Lifetime {
  signal?: AbortSignal;
}

type Tools = Record<string, (input?: unknown, options?: CallOptions) => Promise<Result>>;

/** Makes these the page's tools, in place of those of any bundle loaded before. */
export function start(specs: Spec[], parts: Parts): Tools {
  const tools: Tools = Object.fromEntries(
    specs.map(({ name }) => [
      name,
      (input?: unknown, options?: CallOptions) => call(name, input, { ...options, source: options?.source ?? "human" }),
    ]),
  );
  if (inBrowser) {
    // A newer build of the same bundle has some of the same tools.
    if (state.specs.size && !specs.some(({ name }) => state.specs.has(name))) {
      warnOnce("Another registry's bundle has replaced the tools. A page has one registry.");
    }
    state.specs = new Map(specs.map((spec) => [spec.name, spec]));
    state.parts = parts;
    state.call = call;
    state.observer ??= observeScopes(schedule);
    Object.assign(window, { __webmcp: { tools, callTool, status, refresh: parts.refresh } });
    schedule();
  }
  return tools;
}

export function callTool(name: string, input?: unknown, source?: Source): Promise<Result> {
  return call(name, input, { source });
}

export function activate(scope: string, options?: Lifetime & Omit<Activation, "scope">): () => void {
  return keepUntilReleased(state.activations, { ...options, scope }, options?.signal, schedule);
}

export function subscribe(listener: Listener, options?: Lifetime): () => void {
  return keepUntilReleased(state.listeners, { listener }, options?.signal);
}

export function configure(settings: Settings): void {
  Object.assign(state.settings, settings);
  schedule();
}
