import { date } from "./clock.ts";
import type { Result, Source } from "./contract.ts";
import { meta, metas } from "./document.ts";
import { parseExactly } from "./json.ts";
import { failure, type PageOnly, pageOnly } from "./result.ts";
import { isWrite, type Spec } from "./spec.ts";
import { type OnProgress, type Post, type Reply, state } from "./state.ts";

/** Returns the address of one of the registry's routes. */
export function routeURL(route: "call/" | "outcome/" | "cancel/" | "check/" | "mask/" | "", name: string): string {
  const ofScript = () => document.querySelector<HTMLElement>("script[data-webmcp-endpoint]")?.dataset.webmcpEndpoint;
  const { endpoint = meta("webmcp-endpoint") || ofScript() || "/webmcp/" } = state.settings;
  const base = typeof endpoint === "string" ? endpoint : endpoint();
  return `${base.replace(/\/?$/, "/")}${route}${name}`;
}

/** Returns the headers of one call: the page's own, then the protocol's. Each write gets a new idempotency key. */
export async function headersFor(spec: Spec, source: Source | undefined): Promise<Headers> {
  const clockURL = routeURL("", "clock.json");
  const headers = new Headers(await state.settings.headers?.());
  for (const { content, dataset } of metas("webmcp-header")) {
    const { cookie: cookieName, meta: metaName } = dataset;
    const cookie = cookieName && `; ${document.cookie}`.split(`; ${cookieName}=`)[1]?.split(";")[0];
    const value = cookie ? decodeURIComponent(cookie) : metaName && meta(metaName);
    if (value) headers.set(content, value);
  }
  headers.set("Webmcp-Version", spec.version);
  // With this the server can refuse a tool that has come to need approval since the page was loaded.
  headers.set("Webmcp-Confirm", spec.asks ? "asks" : `${!!spec.confirm}`);
  // This asks for reports of progress, and to be told of a write that is still running.
  headers.append("Accept", "application/x-ndjson,*/*");
  if (source) headers.set("Webmcp-Source", source);
  if (isWrite(spec)) {
    await date(headers, clockURL);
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

/** Reports whether an address is the site's or its registry's. The page's headers and fetch may add a token for those alone. */
export function isOwn(url: string | URL): boolean {
  const originOf = (address: string | URL): string => new URL(address, document.baseURI).origin;
  return [location.origin, originOf(routeURL("", ""))].includes(originOf(url));
}

/** Sends any of the bundle's posts. */
export function request(url: string, { progress: _, ...init }: Post): Promise<Response> {
  const custom = state.settings.fetch;
  const send = custom && isOwn(url) ? custom : fetch;
  return send(url, { ...init, method: "POST", credentials: "include", redirect: "manual" });
}

/** Posts once. It returns nothing if the reply was lost, in which case the handler may or may not have run. */
export async function post(url: string, init: Post): Promise<Reply | undefined> {
  try {
    const response = await request(url, init);
    const { status } = response;
    const type = response.headers.get("Content-Type") ?? "";
    const text = await (/ndjson/.test(type) ? lastLine(response, init.progress) : response.text());
    const { page, ...rest } = Object(/json/.test(type) && parseExactly(text || "0")) as { page?: PageOnly };
    const result = rest as Result;
    if (page) pageOnly.set(result, page);
    if (result.success === true || (result.success === false && result.error?.code)) return { result, response };
    // A redirect, whose status reads as 0, or a whole page in place of a result, is taken for a sign-in page.
    const signIn = !status || (response.ok && /html/.test(type));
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
