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

export type OnProgress = (report: object) => void;

export interface Post extends RequestInit {
  progress?: OnProgress | undefined;
}

export interface Reply {
  result: Result;
  response: Response;
  /** The reply held no result, so the one here was made up from its status. */
  foreign?: boolean;
}

export interface SendOptions extends CallOptions {
  /** Is given the request as it leaves. */
  onSend?: (request: RequestInit) => void;
}

/** Sends a call that may run. */
export type Run = (body: string, options: SendOptions) => Promise<Result>;
type Send = () => Promise<Reply | undefined>;

/** The optional modules. A bundle has one only if one of its tools needs it. */
export interface Parts {
  confirm?: (spec: Spec, body: string, options: SendOptions, run: Run) => Promise<Result>;
  answerQuestions?: (spec: Spec, init: Post, signal: AbortSignal | undefined, send: Send) => ReturnType<Send>;
  person?: (spec: Spec, body: string, options: SendOptions, run: Run, address: string) => Promise<Result>;
  choicesFor?: (spec: Spec, path: string) => { value: unknown; label?: string }[] | undefined;
  withoutSecrets?: (spec: Spec, event: CallEvent, result?: Result) => CallEvent;
  page?: (spec: Spec, input: unknown, options: CallOptions) => Promise<Result>;
  form?: (spec: Spec, input: unknown, options: CallOptions) => Promise<Result>;
  values?: (spec: Spec, input: unknown, fromPage: boolean) => Values;
  files?: (input: unknown) => Promise<unknown>;
  labelled?: (spec: Spec, input: unknown) => unknown;
  authorized?: Offer;
  cancel?: (spec: Spec, options: CallOptions, run: (options: SendOptions) => Promise<Result>) => Promise<Result>;
  broadcast?: unknown;
  refresh?: (page?: Document) => Promise<void>;
  /** These are applied in order. */
  offers?: Offer[];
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
  /** The elements that named a scope, a view or a tool when the document was last searched. */
  markedElements: Element[];
  /** The calls that an agent is waiting for. A host that passes a signal also answers a call whose tool has gone. */
  running: Set<{ name: string; hasSignal: boolean }>;
  /** Has an entry for each reason to believe that another page is about to replace this one. */
  departures: Set<object>;
  /** The elements that the person has changed and not sent, each with what it held before. */
  edits: Map<HTMLElement, string>;
  /** How many calls are waiting for the person's approval. */
  approvalsAwaited: number;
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
}

export const inBrowser: boolean = typeof document !== "undefined";

const key = Symbol.for("webmcp.state.2");
const holder = (inBrowser ? window : {}) as Record<symbol, Omit<State, "call"> | undefined>;
const fresh: Omit<State, "call"> = {
  specs: new Map(),
  parts: {},
  settings: {},
  activations: new Set(),
  implementations: new Set(),
  listeners: new Set(),
  registrations: new Map(),
  markedElements: [],
  warnings: new Set(),
  running: new Set(),
  departures: new Set(),
  edits: new Map(),
  approvalsAwaited: 0,
  lastCallId: 0,
};
// A deploy can bring a newer bundle to an open page, so State may gain members but never change one.
holder[key] = Object.assign(holder[key] ?? {}, { ...fresh, ...holder[key] });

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
