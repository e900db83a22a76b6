import type { Result } from "./contract.ts";
import { postedValues, untickedNames } from "./form-controls.ts";
import { readForm } from "./form-input.ts";
import { headersFor, type OnProgress, type Post, type Reply } from "./request.ts";
import { failure } from "./result.ts";
import { isWrite, type Spec } from "./spec.ts";
import { type SendOptions, state } from "./state.ts";
import { exchange, noReply, send } from "./transport.ts";

/** How a form asks to be submitted. */
interface Destination {
  /** Where it posts. There is none if it uses another method, or leaves submitting to a script. */
  postURL?: URL;
  /** It names no action, so postURL is only the page's own address. */
  implied?: boolean;
  /** The page to which a form with the method GET leads, without its query. */
  getURL?: URL;
}

export interface Submitted {
  result: Result;
  /** The page to show afterwards. */
  next?: URL | undefined;
}

function destinationOf(form: HTMLFormElement, submitter: HTMLElement | null): Destination {
  const attribute = (name: string) => submitter?.getAttribute(`form${name}`) ?? form.getAttribute(name);
  const htmx = (verb: string) =>
    [submitter, form]
      .map((element) => element?.getAttribute(`hx-${verb}`) ?? element?.getAttribute(`data-hx-${verb}`))
      .find((value) => typeof value === "string");
  if (["get", "put", "patch", "delete"].some((verb) => htmx(verb) !== undefined)) return {};
  const method = htmx("post") === undefined ? attribute("method")?.toLowerCase() : "post";
  const action = htmx("post") ?? attribute("action");
  const url = webURL(action || location.href, document.baseURI);
  if (!url) return {};
  if (method === "post") return { postURL: url, implied: !action };
  return method === "get" || (!method && action) ? { getURL: url } : {};
}

/** Resolves an address, and returns nothing unless it is HTTP or HTTPS. A javascript: URL must never be followed. */
function webURL(address: string, base: string | URL): URL | undefined {
  const url = URL.canParse(address, base) ? new URL(address, base) : undefined;
  return url && /^https?:$/.test(url.protocol) ? url : undefined;
}

/**
 * Sends an agent's submission to the form's own handler if it posts to one, and otherwise to the tool's route.
 * It reads the form before it first waits, so the caller may then change the controls.
 */
export async function submit(
  spec: Spec,
  form: HTMLFormElement,
  submitter: HTMLElement | null,
  progress: OnProgress | undefined,
): Promise<Submitted> {
  const { postURL, implied, getURL } = destinationOf(form, submitter);
  const posted = postedValues(form, submitter);
  const input = postURL && !implied ? undefined : readForm(spec, form, submitter);
  const sendToRoute = async (): Promise<Result> => {
    const json = JSON.stringify(spec.takesFiles ? await state.parts.files?.(input) : input);
    const sendJSON = (options: SendOptions) => send(spec, json, options, progress);
    return state.parts.cancel?.(spec, { source: "agent" }, sendJSON) ?? sendJSON({ source: "agent" });
  };
  if (!postURL) {
    const result = await sendToRoute();
    // Loading the page of a GET form repeats its request, which only a read can bear.
    if (!getURL || !result.success || isWrite(spec)) return { result };
    getURL.search = `${posted}`;
    return { result, next: getURL };
  }
  // A file that the person has chosen may be a field of the tool's, or be for the form's handler alone.
  const whole = new FormData(form, submitter);
  const body = [...whole.values()].some((value) => value instanceof File && value.name) ? whole : posted;
  for (const name of untickedNames(form, posted)) body.append("webmcp-unticked", name);
  const reply = await postForm(spec, postURL, { body, progress });
  if (!reply) return { result: noReply(spec) };
  const { result, response, foreign } = reply;
  if (foreign && implied && (response.status === 404 || response.status === 405)) {
    // The page takes no posts, so the form was written for a script to send.
    return { result: await sendToRoute() };
  }
  if (foreign && response.status < 400 && isWrite(spec)) {
    // The page or redirect may ask for a sign-in, or may come from a handler that knows nothing of agents and has run.
    const message =
      "The site answered with a page in place of a result, and the call may have taken effect. The person may need to sign in. Check with a read-only tool or on the page before trying again.";
    return { result: failure("OUTCOME_UNKNOWN", message) };
  }
  const location = response.headers.get("Webmcp-Location");
  return { result, next: location ? webURL(location, postURL) : undefined };
}

/**
 * If the reply is lost, the outcome is asked of the registry and not of the form's action, because whatever handles
 * that might run the write again. The Webmcp-Form header says where the form was first posted.
 */
async function postForm(spec: Spec, url: URL, init: Post): Promise<Reply | undefined> {
  const headers = await headersFor(spec, "agent");
  headers.set("Webmcp-Form", url.pathname + url.search);
  return exchange(spec, url.href, { ...init, headers });
}
