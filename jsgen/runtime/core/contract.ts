/** Who made a call. It informs feeds and traces, and grants nothing. */
export type Source = "human" | "agent" | "simulator";

/** One thing wrong with an input. The page's own calls also get the rule that was broken, so that a site can word it. */
export interface Fault {
  path: string;
  message: string;
  /** Such as minLength. */
  keyword?: string;
  /** Such as "1". */
  limit?: string;
}

/** The codes with which any tool may fail. */
export type LibraryCode =
  | "BAD_REQUEST"
  | "CANCELLED"
  | "CONFLICT"
  | "DECLINED"
  | "FORBIDDEN"
  | "IDEMPOTENCY_KEY_REUSED"
  | "INPUT_TOO_LARGE"
  | "INTERNAL"
  | "INVALID_INPUT"
  | "NEEDS_APPROVAL"
  | "NOT_FOUND"
  | "OUTCOME_UNKNOWN"
  | "RATE_LIMITED"
  | "RESULT_TOO_LARGE"
  | "STALE_TOOL"
  | "TIMEOUT"
  | "UNAUTHENTICATED"
  | "UNAVAILABLE"
  | "UNKNOWN_TOOL";

/** A failure, written for a model or a person to act on. */
export interface ToolError<Code = string> {
  /** One of the library's codes, such as INVALID_INPUT, or the application's own. */
  code: Code;
  message: string;
  /** Each thing wrong with the input, with a path such as items[2].qty. */
  faults?: Fault[];
  retryAfterSeconds?: number;
  /** The server says that the call did part of its work, or may have done any of it. */
  effect?: "partial" | "unknown";
  /** Finds an unexpected error in the server's log. */
  id?: string;
}

/**
 * How a call ended; calls never reject. `warning` is set only when a write was done
 * but its data could not be sent, and `data` is then null. An agent whose call leads to another page
 * is told so by `loading` and `note`, and `location` is the address that the handler gave for that.
 */
export type Result<Data = unknown, Code = string> =
  | { success: true; data: Data; warning?: string; location?: string; loading?: true; note?: string }
  | { success: false; error: ToolError<Code>; loading?: true; note?: string };

export interface CallOptions {
  /** Cancels a read-only call, or a write that is Cancellable. Any other write that has been sent runs to its end. */
  signal?: AbortSignal | undefined;
  /** The default is "human". */
  source?: Source | undefined;
}

/** A call that has begun. Secret fields are masked. */
export interface CallStarted<Name = string, Sent = unknown> {
  phase: "call";
  /** Pairs the two events of one call. */
  id: number;
  tool: Name;
  source: Source | undefined;
  /** As it was sent. The server had not checked it, so an agent's may not fit its type. */
  input: Sent;
  /** In milliseconds since 1970. */
  start: number;
}

/** A call that has ended, but whose caller does not have the result yet. */
export interface CallEnded<Name = string, Data = unknown, Sent = unknown, Code = string>
  extends Omit<CallStarted<Name, Sent>, "phase"> {
  phase: "result";
  result: Result<Data, Code>;
  /** In milliseconds. */
  duration: number;
  /** Holds an agent's result, for two seconds at most, until the page has redrawn. */
  waitUntil(redrawn: unknown): void;
}

/** What a running call's handler has reported. */
export interface Progress<Name = string> {
  /** As in the call's other events. */
  id: number;
  tool: Name;
  done: number;
  /** It is 0 if the handler does not know. */
  total: number;
  message: string;
}

/** A write that has, or may have, taken effect in another tab. */
export interface Broadcast<Name = string> {
  tool: Name;
  source: Source | undefined;
}

/** One value that a field may have at present, alone or with what people call it. */
export type Choice<Value = string | number | boolean> = Value | { value: Value; label?: string };

/** What a person reads, in their own language. */
export interface ConfirmWords {
  /** In this, {title} stands for the tool's title. */
  heading?: string;
  allow?: string;
  decline?: string;
  /** Stands above a question that is asked again, because it has changed. */
  changed?: string;
  /** Says that F2 takes the keyboard to a dialog that has opened while the person was using the page. */
  keyboard?: string;
  /** Replaces a tool's title or description, a field's name, a choice or a fault, each found by its whole text. */
  texts?: Record<string, string>;
  /** Words the faults in the person's own fields, by their keywords. In these, {limit} stands for the limit. */
  faults?: Record<string, string>;
  /** Replaces the message of a failure that the page's own call gets, by its code. */
  errors?: Record<string, string>;
}

/** What the server wants the person to be asked. It is text, and never markup. */
export interface Question {
  text: string;
  /** The label of the button that approves. */
  allow?: string;
}

/** A call that waits for the person's approval. */
export interface Approval {
  tool: string;
  title: string | undefined;
  description: string;
  input: unknown;
  /** The input for a person to read, with its defaults: a choice is its label, and a file is its name and size. */
  shown: unknown;
  /** For a tool with ConfirmWith, this is what to ask. */
  question?: Question;
  /** Aborted if the agent gives up. */
  signal: AbortSignal | undefined;
}

export interface Settings {
  /** Where the registry is mounted. The default is `<meta name="webmcp-endpoint">`, then the address beside a bundle that its registry serves, then /webmcp/. */
  endpoint?: string | (() => string);
  /** Gives extra headers for each call, such as a bearer token. */
  headers?: () => HeadersInit | Promise<HeadersInit>;
  /** Replaces the function that sends each request to the site and its registry, as to renew a token and send again. */
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
  /** A polyfill's URL or loader, used only where the API is missing. The default is `<meta name="webmcp-polyfill">`. */
  polyfill?: string | (() => Promise<unknown>);
  /** Other origins whose frames may see and call the tools. The default is none. */
  exposedTo?: string[];
  /** Replaces the confirmation dialog. Only true approves. */
  confirm?: (call: Approval) => boolean | Promise<boolean>;
  /** Translates the confirmation dialog. The default is the JSON in `<meta name="webmcp-confirm-words">`. */
  confirmWords?: ConfirmWords;
  /** Says whether leaving the page would lose the person's work, in place of what the bundle has seen them enter. */
  hasUnsavedWork?: (() => boolean) | undefined;
}

/** How a client reaches its registry. It takes nothing from the page's tags, or from `configure`. */
export interface ClientSettings {
  /** Where the registry is mounted. Outside a browser it is a whole URL. The default is the address beside a bundle that its registry serves, then /webmcp/. */
  endpoint?: string | (() => string) | undefined;
  /** Extra headers for each call, such as the Cookie of the request that a server is answering. */
  headers?: HeadersInit | (() => HeadersInit | Promise<HeadersInit>) | undefined;
  /** Replaces the function that sends each request. */
  fetch?: ((url: string, init: RequestInit) => Promise<Response>) | undefined;
}

export interface Status {
  /** The names of the bundle's tools that an agent can call now. */
  tools: string[];
  /** Why there are none, or why some are missing. */
  cause?:
    | "no-document"
    | "insecure-origin"
    | "unsupported"
    | "polyfill-failed"
    | "rejected"
    | "name-clash"
    | "host-limit"
    | "no-active-scope";
  /** The cause in words, with its remedy. */
  message?: string;
}
