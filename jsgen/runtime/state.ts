import type { CallEnded, CallOptions, CallStarted, Choice, Result, Settings } from "./contract.ts";
import type { Host } from "./modelcontext.ts";
import type { Spec } from "./spec.ts";

export type Values = Record<string, unknown>;
export type Choices = Record<string, readonly Choice[] | undefined>;
export interface Activation {
  scope: string;
  values?: Values | undefined;
  choices?: Choices | undefined;
}
/** Changes the list of tools that the page offers. */
export type Offer = (offered: Spec[]) => Spec[];
export type CallEvent = CallStarted | CallEnded;
export type Listener = (event: CallEvent) => unknown;
export type Implementation = (input: unknown, options: CallOptions) => unknown;

export interface SendOptions extends CallOptions {
  /** Is given the request as it leaves. */
  onSend?: (request: RequestInit) => void;
}

/** The optional modules. A bundle has one only if one of its tools needs it. */
export interface Parts {
  confirm?: (spec: Spec, input: unknown, signal: AbortSignal | undefined) => Promise<boolean>;
  mask?: (spec: Spec, event: CallEvent) => CallEvent;
  page?: (name: string, input: unknown, options: CallOptions) => Promise<Result>;
  form?: FormPart;
  values?: (spec: Spec, input: unknown, fromPage: boolean) => Values;
  files?: (input: unknown) => Promise<unknown>;
  labelled?: (spec: Spec, input: unknown) => unknown;
  authorized?: Offer;
  cancel?: (spec: Spec, options: CallOptions, run: (options: SendOptions) => Promise<Result>) => Promise<Result>;
  broadcast?: unknown;
  /** These are applied in order. */
  offers?: Offer[];
}

export interface FormPart {
  /** Begins to follow what the host does with forms. Calling it again for the same host does nothing. */
  watch: (host: Host) => void;
  /** Reports whether the bundle has to register the tool in its form's place. */
  standsIn: (spec: Spec) => boolean;
  /** Returns the input that such a tool's form holds. */
  standInValues: (spec: Spec) => Values | undefined;
  /** Completes an agent's input for such a tool with the rest of its form. Any other tool's comes back as it is. */
  prefill: (spec: Spec, input: unknown) => unknown;
}

/** A tool that has been handed to the host. */
export interface Registration {
  host: Host;
  /** Everything that the host was told, as text. The tool is registered again when this would differ. */
  fingerprint: string;
  /** Runs the tool, if the bundle itself provides it. */
  run?: Spec["run"];
  /** Aborting this removes the tool. */
  controller: AbortController;
  /** Resolves, and never rejects, once the host has accepted or refused the tool. */
  answered?: Promise<void>;
  /** Why the host refused the tool, if it did. */
  refusal?: string;
  /** How many calls an agent is waiting for. */
  runningCalls: number;
  /** The page no longer offers the tool, which will be removed when no call is running. */
  removalPending?: boolean;
}

interface State {
  specs: Map<string, Spec>;
  parts: Parts;
  /** Runs a call with the code of the bundle that was loaded last. Registered tools reach the call path through it. */
  call: (name: string, input: unknown, options: CallOptions) => Promise<Result>;
  settings: Settings;
  activations: Set<Activation>;
  implementations: Set<{ name: string; run: Implementation }>;
  listeners: Set<{ listener: Listener }>;
  registrations: Map<string, Registration>;
  /** The elements that named a scope, a view or a form tool when the document was last searched. */
  markedElements: Element[];
  warnings: Set<string>;
  lastCallId: number;
  observer?: MutationObserver;
  /** The observer is disconnected for a moment, so the document may have changed without notice. */
  observerPaused?: boolean;
  reconcileScheduled?: boolean;
  pollingForHost?: boolean;
  polyfillLoaded?: Promise<void>;
  polyfillFailure?: string;
  /** Resolves when the server has last said which tools this person may use. */
  listing?: Promise<void>;
  /** Aborting this removes the listeners of the copy that handles forms. */
  formListeners?: AbortController;
}

export const inBrowser: boolean = typeof document !== "undefined";

// Bundles of different releases can meet in one page, so State may gain optional members but never change one.
// A change that breaks this rule needs a new key, and a handover like the one in handover.ts.
const key = Symbol.for("webmcp.state.2");
const holder = (inBrowser ? window : {}) as Record<symbol, Omit<State, "call"> | undefined>;
holder[key] ??= {
  specs: new Map(),
  parts: {},
  settings: {},
  activations: new Set(),
  implementations: new Set(),
  listeners: new Set(),
  registrations: new Map(),
  markedElements: [],
  warnings: new Set(),
  lastCallId: 0,
};

/** Every copy of the bundle in a page shares this, so loading it twice registers nothing twice. */
export const state = holder[key] as State;

/** Keeps an entry in a set until the signal aborts or the returned function is called. */
export function keepUntilReleased<Entry>(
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
