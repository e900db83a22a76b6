import type {
  Broadcast,
  CallEnded,
  CallStarted,
  ClientSettings,
  Progress,
  Result,
  Settings,
  Source,
  Status,
  ToolError,
} from "./core/contract.ts";
import type { ChoiceMap, PageTool, ScopeMap, ToolMap, tools } from "./generated.d.ts";

export type ToolName = keyof ToolMap;
export type Input<Name extends ToolName> = ToolMap[Name]["input"];
export type Output<Name extends ToolName> = ToolMap[Name]["output"];
/** For a tool with the Go option Fails, those codes and the library's. For any other, string. */
export type ErrorCode<Name extends ToolName> = ToolMap[Name]["code"];
export type Scope = keyof ScopeMap;

/** Checking `tool` narrows the types of `input` and `result`. */
export type ResultEvent = { [Name in ToolName]: CallEnded<Name, Output<Name>, Input<Name>, ErrorCode<Name>> }[ToolName];
type StartEvent = { [Name in ToolName]: CallStarted<Name, Input<Name>> }[ToolName];
export type CallEvent = StartEvent | ResultEvent;

/** What `unwrap` throws. */
export declare class CallError extends Error {
  constructor(error: ToolError);
  readonly code: string;
  /** Each thing wrong with the input. It is empty for any other failure. */
  readonly faults: NonNullable<ToolError["faults"]>;
  readonly retryAfterSeconds: ToolError["retryAfterSeconds"];
  /** If this is set, the call may have changed something, so check before you try again. */
  readonly effect: ToolError["effect"];
  readonly id: ToolError["id"];
}

/** Gives the data of a call that succeeds, and otherwise throws a CallError, as a query library expects. */
export declare function unwrap<Data>(call: Result<Data> | PromiseLike<Result<Data>>): Promise<Data>;

/** The tools that run on the server. */
export type Client = Omit<typeof tools, PageTool>;

/** Makes an object like `tools` that needs no DOM, as for a server's loader. It registers nothing, and raises no events. */
export declare function createClient(settings?: ClientSettings): Client;

/** Asks the server again which tools the person may use, as after a sign-in. It resolves once they are listed. */
export declare function recheck(): Promise<void>;

/** Calls a tool whose name is not known until run time. */
export declare function callTool(name: string, input?: unknown, source?: Source): Promise<Result>;

/**
 * Offers a scope's tools until the signal aborts or the returned function is called.
 * `values` fill the fields tagged from:"scope", and `choices` are for those tagged choices:"scope".
 * With an `element`, the scope stands where that does: it comes first in a dialog that has the focus, and last if hidden.
 * It may be a ref, which is read at each call, and counts as hidden while it is empty.
 */
export declare function activate<Name extends Scope>(
  scope: Name,
  options?: {
    signal?: AbortSignal | undefined;
    values?: ScopeMap[Name] | undefined;
    choices?: ChoiceMap[Name] | undefined;
    element?: Element | { readonly current: Element | null } | null | undefined;
  },
): () => void;

/** Reports every call as it begins and ends. A promise returned for an agent's result holds it, as `waitUntil` does. */
export declare function subscribe(
  listener: (event: CallEvent) => unknown,
  options?: { signal?: AbortSignal | undefined },
): () => void;

/** Changes the settings that are given, and keeps the others. */
export declare function configure(settings: Settings): void;

/** Says which tools are registered, once the list has settled, or why none is. */
export declare function status(): Promise<Status>;

declare const bundle: unique symbol;

/** Each module adds its own types to the global ones, so that a program may have several. */
type OfAnyBundle<Kind extends "call" | "result" | "progress" | "broadcast"> = WebMCPBundles[keyof WebMCPBundles][Kind];
type ToolsOfEveryBundle = WebMCPBundles[keyof WebMCPBundles]["accept"] extends (tools: infer All) => void ? All : never;

declare global {
  interface WebMCPBundles {
    [bundle]: {
      accept: (all: typeof tools) => void;
      call: StartEvent;
      result: ResultEvent;
      progress: Progress<ToolName>;
      broadcast: Broadcast<ToolName>;
    };
  }
  interface Window {
    __webmcp: { tools: ToolsOfEveryBundle; callTool: typeof callTool; status: typeof status };
  }
  /** These bubble up from the body. */
  interface GlobalEventHandlersEventMap {
    "webmcp:call": CustomEvent<OfAnyBundle<"call">>;
    "webmcp:result": CustomEvent<OfAnyBundle<"result">>;
    /** Follows webmcp:result when a tool that is not read-only has succeeded, or may have taken effect. */
    "webmcp:write": CustomEvent<OfAnyBundle<"result">>;
    "webmcp:progress": CustomEvent<OfAnyBundle<"progress">>;
    /** Another tab has had webmcp:write. It needs the Go option WithBroadcast. */
    "webmcp:broadcast": CustomEvent<OfAnyBundle<"broadcast">>;
    /** The status may have changed. */
    "webmcp:change": CustomEvent<null>;
  }
}
