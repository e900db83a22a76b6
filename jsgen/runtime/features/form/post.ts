import { resultOf, type SendOptions } from "../../core/call.ts";
import { type Reply, routeURL } from "../../core/connection.ts";
import type { Result } from "../../core/contract.ts";
import { headersFor } from "../../core/request.ts";
import { cancelled, failure } from "../../core/result.ts";
import { isWrite, type Spec } from "../../core/spec.ts";
import { exchange, noReply } from "../../core/transport.ts";
import { throughMiddleware } from "../../page/call.ts";
import { isOwn } from "../../page/connect.ts";
import type { Call, Runtime } from "../../page/runtime.ts";
import { webURL } from "../../page/visit.ts";
import type { Destination } from "./destination.ts";
import { untickedControl } from "./input.ts";

/** A form as it was when it was submitted. */
export interface Submission extends Destination {
  data: FormData;
}

interface Submitted {
  result: Result;
  /** The page to show afterwards. */
  next?: URL | undefined;
}

/** Sends a submission to the form's own handler if it posts to one, and otherwise to the tool's route, which reads it alike. */
export async function submit(runtime: Runtime, submission: Submission, call: Call): Promise<Submitted> {
  const { connection } = runtime;
  const { spec, progress } = call;
  const { data, postURL, getURL } = submission;
  let next: URL | undefined;

  const postTo = async (url: URL, sent: Submission, options: SendOptions): Promise<Reply | Result> => {
    const body = sent.multipart ? data : urlEncoded(sent);
    const init = { body, progress, headers: await headersOfPost(runtime, spec, url, sent) };
    if (options.signal?.aborted) return cancelled();
    options.onSend?.(init);
    return (await exchange(connection, spec, url.href, init, options.signal)) ?? noReply(spec, options.signal);
  };

  const sendToRoute = async (options: SendOptions): Promise<Result> => {
    const url = new URL(routeURL(connection, `call/${spec.name}`), document.baseURI);
    const reply = await postTo(url, { data, multipart: !!spec.takesFiles }, options);
    const result = "success" in reply ? reply : await resultOf(connection, url.href, reply);
    // Loading the page of a GET form repeats its request, which only a read can bear.
    if (getURL && result.success && !isWrite(spec)) {
      data.delete(untickedControl);
      getURL.search = `${urlEncoded(submission)}`;
      next = getURL;
    }
    return result;
  };

  const sendToAction = async (options: SendOptions): Promise<Result> => {
    if (!postURL) return sendToRoute(options);
    const reply = await postTo(postURL, submission, options);
    if ("success" in reply) return reply;
    const { result, response, foreign } = reply;
    // A page that takes no posts has a form that was written for a script to send.
    if (foreign && submission.implied && [404, 405].includes(response.status)) return sendToRoute(options);
    if (foreign && response.status < 400 && isWrite(spec)) {
      // The page or redirect may ask for a sign-in, or may come from a handler that knows nothing of agents and has run.
      const message =
        "The site answered with a page in place of a result, and the call may have taken effect. The person may need to sign in. Check with a read-only tool or on the page before trying again.";
      return failure("OUTCOME_UNKNOWN", message);
    }
    const location = response.headers.get("Webmcp-Location");
    next = location ? webURL(location, postURL) : undefined;
    return result;
  };

  const result = await throughMiddleware(runtime, call, sendToAction);
  return { result, next };
}

/** Writes a file as its name, and a line break as CRLF, as a browser does. htmx leaves a line break as it is. */
function urlEncoded({ data, htmx }: Submission): URLSearchParams {
  const written = (text: string): string => (htmx ? text : text.replace(/\r\n?|\n/g, "\r\n"));
  return new URLSearchParams(
    [...data].map(([name, value]) => [name, written(value instanceof File ? value.name : value)]),
  );
}

async function headersOfPost(
  runtime: Runtime,
  spec: Spec,
  url: URL,
  { multipart, htmx }: Submission,
): Promise<Headers> {
  const headers = await headersFor(runtime.connection, spec, "agent");
  headers.delete("Content-Type"); // The browser writes that of a multipart body.
  for (const [name, value] of htmx?.headers ?? []) headers.set(name, value);
  if (!isOwn(runtime, url)) {
    for (const name of [...headers.keys()]) if (!/^(webmcp-|idempotency-key$|accept$)/.test(name)) headers.delete(name);
  }
  if (!multipart) headers.set("Content-Type", "application/x-www-form-urlencoded");
  // If the reply is lost, the outcome is asked of the registry and not of the form's action, because whatever handles
  // that might run the write again. This header says where the form was first posted.
  headers.set("Webmcp-Form", url.pathname + url.search);
  return headers;
}
