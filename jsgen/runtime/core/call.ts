import { type Connection, type OnProgress, type Reply, routeURL } from "./connection.ts";
import type { CallOptions, Result } from "./contract.ts";
import { headersFor, isRedirect } from "./request.ts";
import { cancelled, failure, isStale } from "./result.ts";
import type { Spec } from "./spec.ts";
import { exchange, noReply } from "./transport.ts";

export interface SendOptions extends CallOptions {
  progress?: OnProgress | undefined;
  /** Is given the request as it leaves. */
  onSend?: (request: RequestInit) => void;
}

/** Sends JSON from stringifyExactly to a tool's route, and returns the true result or says that it is not known. */
export async function send(connection: Connection, spec: Spec, body: string, options: SendOptions): Promise<Result> {
  const { source, signal, progress } = options;
  const url = routeURL(connection, `call/${spec.name}`); // The endpoint may change while the headers are awaited.
  const headers = await headersFor(connection, spec, source);
  if (signal?.aborted) return cancelled();
  const init = { headers, body, progress };
  options.onSend?.(init);
  const reply = await exchange(connection, spec, url, init, signal);
  if (!reply) return noReply(spec, signal);
  // On a developer's own machine no deploy has changed the tool, and reloading mends nothing.
  const isDeveloper = source === "human" && /^(localhost|127\.0\.0\.1|\[::1])$/.test(globalThis.location?.hostname);
  if (isDeveloper && isStale(reply.result)) {
    const message = `The server's ${spec.name} differs from this module's: run go generate, and restart the server.`;
    return failure("STALE_TOOL", message);
  }
  return resultOf(connection, url, reply);
}

/** Returns the result of a reply from one of the registry's routes, with the true cause of a redirect if that can be found. */
export async function resultOf(connection: Connection, url: string, { result, response }: Reply): Promise<Result> {
  const moved = isRedirect(response) && (await movedTo(url));
  if (!moved) return result;
  const message = `The endpoint redirects to ${moved}, and a call follows no redirect. Only the site can fix this.`;
  connection.warn(message);
  return failure("UNAVAILABLE", message);
}

/**
 * Returns where a route has moved, if it has. A browser hides the status and target of a redirect that it does not
 * follow, so this follows it with a GET, which runs nothing and has none of the application's headers.
 */
async function movedTo(route: string): Promise<string | undefined> {
  const response = await fetch(route, { signal: AbortSignal.timeout(3000) }).catch(() => {});
  const [target = ""] = response?.redirected ? response.url.split("?") : [];
  return target.includes(route.split("/").slice(-2).join("/")) ? target : undefined;
}
