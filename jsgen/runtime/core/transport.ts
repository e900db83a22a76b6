import { redate } from "./clock.ts";
import { type Connection, type Post, type Reply, routeURL } from "./connection.ts";
import type { Result } from "./contract.ts";
import { withFloats } from "./json.ts";
import { post } from "./request.ts";
import { cancelled, failure, isStale } from "./result.ts";
import { isWrite, type Spec } from "./spec.ts";
import { sleep } from "./wait.ts";

/** How many milliseconds past a tool's timeout the reply may take to arrive, and then the answer about its outcome. */
const replyGrace = 2000;
const outcomeGrace = 5000;
/** How many bytes a slow connection sends in a millisecond. A tool's timeout starts only when its input has arrived. */
const slowestUpload = 8;

/** Posts a call, with the person's approval if the server asks for that. It returns nothing if no answer came. */
export async function exchange(
  connection: Connection,
  spec: Spec,
  url: string,
  init: Post,
  signal?: AbortSignal,
): Promise<Reply | undefined> {
  const postCall = () => postOnce(connection, spec, url, init, signal);
  const reply = await ((spec.asks && connection.ask?.(spec, init, signal, postCall)) || postCall());
  if (reply && (isStale(reply.result) || reply.response.headers.has("Webmcp-Stale"))) {
    connection.warn(
      `The server's ${spec.name} differs from this bundle's. Unless a deploy has just changed it, run go generate.`,
    );
  }
  if (reply?.result.success)
    reply.result.data = withFloats(reply.result.data, spec.dataSchema?.anyOf?.[0] ?? spec.dataSchema);
  return reply;
}

/**
 * Posts a call once. If a write's reply is lost, it asks the server for the outcome. It returns nothing if no answer
 * came. The signal cancels only a read, since a write that has been sent runs to its end.
 */
async function postOnce(
  connection: Connection,
  spec: Spec,
  url: string,
  init: Post,
  signal?: AbortSignal,
): Promise<Reply | undefined> {
  const parts = init.body instanceof FormData ? [...init.body.values()] : [`${init.body}`];
  const upload = spec.timeoutMs ? Math.ceil(new Blob(parts).size / slowestUpload) : 0;
  const deadline = (grace: number) => (spec.timeoutMs ? AbortSignal.timeout(spec.timeoutMs + upload + grace) : null);
  const replyDeadline = deadline(replyGrace);
  if (!isWrite(spec)) {
    const either = signal && replyDeadline ? AbortSignal.any([signal, replyDeadline]) : (signal ?? replyDeadline);
    return post(connection, url, { ...init, signal: either });
  }
  const outcomeDeadline = deadline(outcomeGrace);
  // The page may have moved to another endpoint by the time that a slow write's reply is lost.
  const outcomeURL = routeURL(connection, `outcome/${spec.name}`);
  const clockURL = routeURL(connection, "clock.json");
  const sent = [Date.now(), performance.now()] as const;
  const reply = await post(connection, url, { ...init, signal: replyDeadline });
  // A browser sends a request again by itself when a connection breaks, and a server that cannot reach its
  // store then refuses only the second copy. Such a refusal has an ID, as it is logged.
  const error = reply && !reply.result.success && reply.result.error;
  const age = () => Math.max(Date.now() - sent[0], performance.now() - sent[1]);
  if (error && error.code === "OUTCOME_UNKNOWN" && (await redate(connection, init.headers as Headers, clockURL, age))) {
    return postOnce(connection, spec, url, init);
  }
  if (reply && !(error && error.code === "UNAVAILABLE" && error.id)) return reply;
  return (await askForOutcome(connection, outcomeURL, { ...init, signal: outcomeDeadline })) ?? reply;
}

/**
 * A second call could run twice on a server that has no record of the first. Asking for the outcome never runs it.
 * While the write runs, the server answers with a sign of life. Each new sign starts the tries afresh, so the asking
 * ends soon after the write's process has died.
 */
async function askForOutcome(
  connection: Connection,
  url: string,
  init: Post,
  lastSign?: string,
): Promise<Reply | undefined> {
  for (const pause of [50, 400, 1500]) {
    if (init.signal?.aborted) return;
    await sleep(pause);
    const reply = await post(connection, url, init);
    if (!reply) continue;
    const sign = reply.response.headers.get("Webmcp-Running");
    if (sign && sign !== lastSign) return askForOutcome(connection, url, init, sign);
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
