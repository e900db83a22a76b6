import type { SendOptions } from "../core/call.ts";
import type { Connection } from "../core/connection.ts";
import type { CallEnded, CallOptions, CallStarted, Choice, Result, Settings, Source } from "../core/contract.ts";
import type { Spec, Values } from "../core/spec.ts";
import { shared } from "./shared.ts";

/** One bundle's tools, settings and listeners. A newer copy of the bundle takes this object over. */
export interface Runtime extends Kept {
  origin: BundleOrigin;
  specs: Map<string, Spec>;
  connection: Connection;
  hooks: Hooks;
  /** Aborted when a newer copy of the bundle takes over, which ends the features of this one. */
  lifetime: AbortController;
  /** Runs a call with the code of the newest copy. */
  call(name: string, input: unknown, options: CallOptions): Promise<Result>;
}

/** What outlasts a copy of the bundle. */
export interface Kept {
  settings: Settings;
  activations: Set<Activation>;
  implementations: Set<{ name: string; run: Implementation }>;
  listeners: Set<{ listener: Listener }>;
  /** The folders from which its copies were loaded, as absolute URLs. */
  folders: Set<string>;
}

/** Where a copy of a bundle came from. */
export interface BundleOrigin {
  /** The module's address, if that is an HTTP one, or the source file's, which webpack gives. */
  url: URL | undefined;
  /** Its registry serves it, so the endpoint is beside it. */
  isServed: boolean;
  /** A tag in the page named its folder as an endpoint when it was loaded. */
  wasNamed?: boolean;
}

/** The function install of a module in features. Whatever it starts in the page must end when the signal aborts. */
export type Feature = (runtime: Runtime, signal: AbortSignal) => void;

/** Where features add themselves. Each list is in the order of the table in features.go. */
export interface Hooks {
  /** Each changes the list of the bundle's tools that the page offers. */
  offer: ((tools: Offer[], listing: Listing) => Offer[])[];
  /** Each may add a tool that the runtime provides, such as open_view, given what all bundles offer. It is listed once. */
  builtIn: ((offered: Map<string, Offer>, listing: Listing) => Offer | undefined)[];
  /** Middleware around a whole call, with its events. Each may give it a new input, or run it in another way. */
  outer: ((
    spec: Spec,
    input: unknown,
    options: CallOptions,
    next: (input: unknown) => Promise<Result>,
  ) => Promise<Result>)[];
  /** Middleware around the sending of a call. The first is the outermost. */
  around: ((call: Call, next: (call: Call) => Promise<Result>) => Promise<Result>)[];
  /** Each hears of a call that has ended, and may return a promise that holds its result. */
  ended: ((spec: Spec, result: Result, source: Source | undefined) => unknown)[];
  /** Copies an event without its secrets. */
  mask?: (spec: Spec, event: CallEvent, result?: Result) => CallEvent;
  /** Asks again which tools the person may use. */
  recheck?: () => unknown;
  /** Keeps the page's list within the limits of a host that has some. */
  limits?: Limits;

  // These let one feature use another that the bundle may lack.
  isPermitted?: (spec: Spec) => boolean;
  choicesOf?: (spec: Spec, path: string) => { value: unknown; label?: string }[] | undefined;
  withLabels?: (spec: Spec, input: unknown) => unknown;
  /** Returns the forms through which an agent's call could go. */
  formsOf?: (spec: Spec) => HTMLFormElement[];
  /** Reports whether the page still shows the record that an input has. */
  isShown?: (spec: Spec, input: unknown) => boolean;
  /** Is called before an agent opens a view. Its result is called afterwards, and may have a note for the agent. */
  followRecords?: () => (scopes: string[]) => string | undefined;
  viewsOf?: (scopes: string[]) => string[];
}

export interface Limits {
  /** Returns what the host should list, given what the page offers and what the host has. */
  fit(offered: Map<string, Tool>, listed: Map<string, Tool>): Map<string, Tool>;
  /** Returns the result of a call to a tool that is listed and not offered. */
  refusal(name: string): Result | undefined;
}

/**
 * Which list is wanted. An exact one is what the page offers now. A stable one has the same tools, with definitions
 * that stay true when the page changes. A complete one is stable, and has every tool that the page may come to offer.
 */
export type Listing = "exact" | "stable" | "complete";

/** A tool as the page offers it. */
export interface Offer extends Spec {
  /** Stands for what the page's content has added to the definition, such as choices. */
  variant?: string;
  /** Runs a tool that the runtime provides. */
  run?: (input: unknown, signal?: AbortSignal) => Promise<Result>;
}

export interface Tool extends Offer {
  runtime: Runtime;
  exposedTo: string[] | undefined;
}

/** A call on its way to the server. */
export interface Call extends SendOptions {
  spec: Spec;
  /** The input as JSON. A form's call has none, as the form is posted. */
  body?: string;
  /** Keeps a script's navigation from losing the result. It is called before the page's own code runs. */
  guardNavigation(): void;
}

export type Choices = Record<string, readonly Choice[] | undefined>;
export interface Activation {
  scope: string;
  values?: Values | undefined;
  choices?: Choices | undefined;
  element?: Element | { readonly current: Element | null } | null | undefined;
}
export type CallEvent = CallStarted | CallEnded;
export type Listener = (event: CallEvent) => unknown;
export type Implementation = (input: unknown, options: CallOptions) => unknown;
export interface Lifetime {
  signal?: AbortSignal | undefined;
}

/** Returns the page's runtimes, in the order that they were first loaded. */
export function runtimes(): Runtime[] {
  return shared("runtimes", () => []);
}

/** Returns the runtime to which a tool's name belongs: the first that declares it. */
export function ownerOf(name: string): Runtime | undefined {
  return runtimes().find(({ specs }) => specs.has(name));
}

export function specOf(name: string): Spec | undefined {
  return ownerOf(name)?.specs.get(name);
}

/** Returns a runtime's tools, without those whose names belong to another. */
export function ownSpecs(runtime: Runtime): Spec[] {
  return [...runtime.specs.values()].filter(({ name }) => ownerOf(name) === runtime);
}
