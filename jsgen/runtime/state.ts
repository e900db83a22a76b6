import type { CallEnded, CallOptions, CallStarted, Result, Settings } from "./contract.ts";
import type { Host } from "./host.ts";

export type Values = Record<string, unknown>;

export interface Schema {
  type?: string;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema;
  items?: Schema;
  anyOf?: Schema[];
}

/** A manifest entry, less what only the type declarations need. */
export interface Spec {
  name: string;
  title?: string;
  description: string;
  inputSchema: Schema;
  annotations?: { readOnlyHint?: boolean };
  version: string;
  scopes?: string[];
  scopeFields?: string[];
  secrets?: string[];
  confirm?: boolean;
  page?: boolean;
  form?: "auto" | "review";
}

/** What a bundle has only if one of its tools needs it. */
export interface Parts {
  confirm?: (spec: Spec, input: unknown, signal: AbortSignal | undefined) => Promise<boolean>;
  mask?: <Event extends CallStarted | CallEnded>(spec: Spec, event: Event) => Event;
  page?: (name: string, input: unknown, options: CallOptions) => Promise<Result>;
  form?: (spec: Spec) => Values | undefined;
  values?: (spec: Spec, input: unknown, fromPage: boolean) => Values;
}

export interface Registration {
  host: Host;
  /** Differs when the browser would be told something else. */
  key: string;
  controller: AbortController;
  /** Resolves, and never rejects, once the host has answered. */
  answered?: Promise<void>;
  failure?: string;
  /** How many of an agent's calls are under way. */
  running: number;
  /** It is to be removed as soon as none is. */
  overdue?: boolean;
}

interface State {
  specs: Map<string, Spec>;
  parts: Parts;
  settings: Settings;
  activations: Set<{ scope: string; values: Values | undefined }>;
  implementations: Set<{ name: string; run: (input: unknown, options: CallOptions) => unknown }>;
  listeners: Set<{ listener: (event: CallStarted | CallEnded) => unknown }>;
  registrations: Map<string, Registration>;
  /** The elements that bore on the tools at the last look. */
  marked: Element[];
  warned: Set<string>;
  calls: number;
  observer?: MutationObserver;
  /** The observer is pausing, so the page may have changed unseen. */
  blind?: boolean;
  scheduled?: boolean;
  polling?: boolean;
  polyfill?: Promise<void>;
  polyfillFailure?: string;
}

export const inBrowser: boolean = typeof document !== "undefined";

const holder = (inBrowser ? window : {}) as Record<symbol, State | undefined>;
const key = Symbol.for("webmcp.state.1");
holder[key] ??= {
  specs: new Map(),
  parts: {},
  settings: {},
  activations: new Set(),
  implementations: new Set(),
  listeners: new Set(),
  registrations: new Map(),
  marked: [],
  warned: new Set(),
  calls: 0,
};

/** Every copy of the bundle in a page shares this, so loading it twice registers nothing twice. */
export const state: State = holder[key];

/** Keeps an entry in a set until the signal aborts or the returned function is called. */
export function hold<Entry>(
  set: Set<Entry>,
  entry: Entry,
  signal: AbortSignal | undefined,
  changed?: () => void,
): () => void {
  const release = (): void => {
    signal?.removeEventListener("abort", release);
    set.delete(entry);
    changed?.();
  };
  if (inBrowser && !signal?.aborted) {
    signal?.addEventListener("abort", release);
    set.add(entry);
    changed?.();
  }
  return release;
}
