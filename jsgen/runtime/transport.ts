import type { CallOptions, Result } from "./contract.ts";
import { headersFor, post, type Reply, routeURL } from "./request.ts";
import { cancelled, failure } from "./result.ts";
import { isWrite, type Spec } from "./spec.ts";
import { sleep } from "./wait.ts";

/** How many milliseconds past a tool's timeout the reply may take to arrive, and then the answer about its outcome. */
const replyGrace = 2000;
const outcomeGrace = 5000;

/** Sends JSON to a tool's route, and returns the true result or says that it is not known. */
export async function send(spec: Spec, body: string, { source, signal }: CallOptions): Promise<Result> {
  const headers = await headersFor(spec, source);
  headers.set("Content-Type", "application/json");
  if (signal?.aborted) return cancelled();
  const reply = await exchange(spec, routeURL("call", spec), { headers, body }, signal);
  return reply?.result ?? noReply(spec, signal);
}

/**
 * Posts a call once. If a write's reply is lost, it asks the server for the outcome. It returns nothing if no answer
 * came. The signal cancels only a read, since a write that has been sent runs to its end.
 */
export async function exchange(
  spec: Spec,
  url: string,
  init: RequestInit,
  signal?: AbortSignal,
): Promise<Reply | undefined> {
  const deadline = (grace: number) => (spec.timeoutMs ? AbortSignal.timeout(spec.timeoutMs + grace) : null);
  const replyDeadline = deadline(replyGrace);
  if (!isWrite(spec)) {
    const either = signal && replyDeadline ? AbortSignal.any([signal, replyDeadline]) : (signal ?? replyDeadline);
    return post(url, { ...init, signal: either });
  }
  const outcomeDeadline = deadline(outcomeGrace);
  const reply = await post(url, { ...init, signal: replyDeadline });
  return reply ?? askForOutcome(spec, { ...init, signal: outcomeDeadline });
}

/** A second call could run twice on a server that has no record of the first. Asking for the outcome never runs it. */
async function askForOutcome(spec: Spec, init: RequestInit): Promise<Reply | undefined> {
  for (const pause of [50, 400, 1500]) {
    if (init.signal?.aborted) return;
    await sleep(pause);
    const reply = await post(routeURL("outcome", spec), init);
    if (!reply) continue;
    // Any other refusal is about this request, and says nothing of the call that it asks after.
    const inputWasRefused = !reply.result.success && reply.result.error.code === "INVALID_INPUT";
    if (inputWasRefused || reply.response.headers.has("Idempotent-Replayed")) return reply;
  }
  return;
}

/** Returns the result of a call to which no answer came. */
export function noReply(spec: Spec, signal?: AbortSignal): Result {
  if (isWrite(spec)) {
    return failure(
      "OUTCOME_UNKNOWN",
      "The reply was lost, and the call may have taken effect. Check with a read-only tool or on the page before trying again.",
    );
  }
  return signal?.aborted ? cancelled() : failure("UNAVAILABLE", "The server did not answer. Wait before trying again.");
}
