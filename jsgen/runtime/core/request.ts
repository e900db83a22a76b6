import { date } from "./clock.ts";
import { type Connection, type OnProgress, type Post, type Reply, routeURL } from "./connection.ts";
import type { Result, Source } from "./contract.ts";
import { parseExactly } from "./json.ts";
import { failure, type PageOnly, pageOnly } from "./result.ts";
import { isWrite, type Spec } from "./spec.ts";

/** Returns the headers of a request about a tool: the application's own, then the protocol's. */
export async function protocolHeaders(
  connection: Connection,
  spec: Spec,
  source: Source | undefined,
): Promise<Headers> {
  const headers = new Headers(await connection.headers());
  headers.set("Content-Type", "application/json");
  headers.set("Webmcp-Version", spec.version);
  if (spec.outputVersion) headers.set("Webmcp-Output-Version", spec.outputVersion);
  // With this the server can refuse a tool that has come to need approval since the page was loaded.
  headers.set("Webmcp-Confirm", spec.asks ? "asks" : `${!!spec.confirm}`);
  // This asks for reports of progress, and to be told of a write that is still running.
  headers.append("Accept", "application/x-ndjson,*/*");
  if (source) headers.set("Webmcp-Source", source);
  return headers;
}

/** Returns the headers of one call. Each write gets a new idempotency key. */
export async function headersFor(connection: Connection, spec: Spec, source: Source | undefined): Promise<Headers> {
  const clockURL = routeURL(connection, "clock.json");
  const headers = await protocolHeaders(connection, spec, source);
  if (isWrite(spec)) {
    await date(connection, headers, clockURL);
    // The server knows a key of this form for a page's. Unlike randomUUID, getRandomValues is there on insecure origins.
    const random = [...crypto.getRandomValues(new Uint32Array(4))].map((part) => part.toString(16).padStart(8, "0"));
    headers.set("Idempotency-Key", `page-${random.join("")}`);
  }
  return headers;
}

const refusals: Record<number, [code: string, advice: string]> = {
  401: ["UNAUTHENTICATED", "Ask the person to sign in, then reload the page."],
  403: ["FORBIDDEN", "Reload the page. The person may lack permission."],
  404: ["UNAVAILABLE", "The endpoint is wrong or gone. Reload the page."],
  413: ["INPUT_TOO_LARGE", "Send less at a time."],
  429: ["RATE_LIMITED", "Wait before trying again."],
};

const redirected =
  "The site redirected the call. Ask the person to sign in, then reload the page. If they are signed in, the endpoint has moved.";

/** Sends any of the bundle's posts. */
export function request(connection: Connection, url: string, { progress: _, ...init }: Post): Promise<Response> {
  return connection.fetch(url, { ...init, method: "POST", credentials: "include", redirect: "manual" });
}

/** In a browser, the status of a redirect that is not followed reads as 0. */
export function isRedirect({ status }: Response): boolean {
  return !status || (status >= 300 && status < 400);
}

/** Posts once. It returns nothing if the reply was lost, in which case the handler may or may not have run. */
export async function post(connection: Connection, url: string, init: Post): Promise<Reply | undefined> {
  try {
    const response = await request(connection, url, init);
    const { status } = response;
    const type = response.headers.get("Content-Type") ?? "";
    const text = await (/ndjson/.test(type) ? lastLine(response, init.progress) : response.text());
    const { page, ...rest } = Object(/json/.test(type) && parseExactly(text || "0")) as { page?: PageOnly };
    const result = rest as Result;
    if (page) pageOnly.set(result, page);
    if (result.success === true || (result.success === false && result.error?.code)) return { result, response };
    if (isRedirect(response)) return { result: failure("UNAUTHENTICATED", redirected), response, foreign: true };
    // A whole page in place of a result is taken for a sign-in page.
    const signIn = response.ok && /html/.test(type);
    // Proxies answer 408, 499 and 5xx for requests that they have already passed on.
    if (!signIn && (status < 400 || status > 498 || status === 408)) return;
    const [code, advice] = refusals[signIn ? 401 : status] ?? ["BAD_REQUEST", "Reload the page."];
    const message = `The site refused the call (${signIn ? "it sent a page" : status}). ${advice}`;
    return { result: failure(code, message), response, foreign: true };
  } catch {
    return;
  }
}

/** Reads a reply in which each whole line is a report of progress, and returns the rest, which is the result. */
async function lastLine(response: Response, progress: OnProgress | undefined): Promise<string> {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ; ) {
    const chunk = (await reader?.read())?.value;
    if (!chunk) return rest;
    const lines = (rest + chunk).split("\n");
    rest = lines.pop() as string;
    for (const line of lines) progress?.(JSON.parse(line));
  }
}
