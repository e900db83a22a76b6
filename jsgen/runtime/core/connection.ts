import type { Result } from "./contract.ts";
import type { Spec } from "./spec.ts";

/** How calls reach one registry. The functions are called for each request, since their answers may change. */
export interface Connection {
  /** Returns where the registry is mounted. */
  endpoint(): string;
  /** Returns the application's own headers. */
  headers(): HeadersInit | undefined | Promise<HeadersInit>;
  fetch(url: string, init: RequestInit): Promise<Response>;
  /** Tells the developer of a mistake. */
  warn(message: string): void;
  /** The server's clocks by their URLs, each read before the first write to its endpoint. */
  clocks: Map<string, Promise<Clock | undefined>>;
  /** Posts a call for which the server may have a question. Without this, the question is the call's result. */
  ask?: (
    spec: Spec,
    init: Post,
    signal: AbortSignal | undefined,
    post: () => Promise<Reply | undefined>,
  ) => Promise<Reply | undefined>;
}

/** What a registry said of its time, in milliseconds. */
export interface Clock {
  /** Added to performance.now(), it gives a time that is never ahead of the server's. */
  offset: number;
  /** The server has a record of every write that was made since then. */
  since: number;
}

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

/** Returns the address of one of the registry's routes, such as call/add_todo. */
export function routeURL(connection: Connection, route: string): string {
  return connection.endpoint().replace(/\/?$/, "/") + route;
}
