import type { CallOptions, Result, Source } from "./contract.ts";
import { meta } from "./document.ts";
import { parseExactly } from "./json.ts";
import { type Spec, state } from "./state.ts";

export function failure(code: string, message: string): Result {
  return { success: false, error: { code, message } };
}

export const cancelled = (): Result => failure("CANCELLED", "The call was cancelled.");

export const writes = (spec: Spec): boolean => !spec.annotations?.readOnlyHint && !spec.page;

/** What to say when no result came back. */
export function lost(spec: Spec): Result {
  return writes(spec)
    ? failure(
        "OUTCOME_UNKNOWN",
        "The reply was lost, and the call may have taken effect. Check with a read-only tool or on the page before trying again.",
      )
    : failure("UNAVAILABLE", "The server did not answer. Wait before trying again.");
}

export async function headersFor(spec: Spec, source: Source | undefined): Promise<Headers> {
  const headers = new Headers(await state.settings.headers?.());
  for (const { content, dataset } of document.querySelectorAll<HTMLMetaElement>('meta[name="webmcp-header"]')) {
    const { cookie: cookieName, meta: metaName } = dataset;
    const cookie = cookieName && `; ${document.cookie}`.split(`; ${cookieName}=`)[1]?.split(";")[0];
    const value = cookie ? decodeURIComponent(cookie) : metaName && meta(metaName);
    if (value) headers.set(content, value);
  }
  headers.set("Webmcp-Version", spec.version);
  if (source) headers.set("Webmcp-Source", source);
  // Unlike randomUUID, getRandomValues is there on insecure origins too.
  if (writes(spec)) headers.set("Idempotency-Key", crypto.getRandomValues(new Uint32Array(4)).join("-"));
  return headers;
}

const refusals: Record<number, [code: string, advice: string]> = {
  401: ["UNAUTHENTICATED", "Ask the person to sign in, then reload the page."],
  403: ["FORBIDDEN", "Reload the page. The person may lack permission."],
  404: ["UNAVAILABLE", "The endpoint is wrong or gone. Reload the page."],
  413: ["INPUT_TOO_LARGE", "Send less at a time."],
  429: ["RATE_LIMITED", "Wait before trying again."],
};

/** Posts once. It gives nothing if the reply was lost, so that the handler may or may not have run. */
export async function post(url: string, init: RequestInit): Promise<[Result, Headers] | undefined> {
  try {
    const response = await fetch(url, { ...init, method: "POST", credentials: "include", redirect: "manual" });
    const { status, headers } = response;
    const type = headers.get("Content-Type") ?? "";
    const text = await response.text();
    const result = (/json/.test(type) && parseExactly(text || "0")) as Result | undefined;
    if (result?.success === true || (result?.success === false && result.error?.code)) return [result, headers];
    // A redirect (status 0) or a whole page in place of a result is a sign-in page.
    const signIn = !status || (response.ok && /html/.test(type));
    if (!signIn && (status < 400 || status > 498 || status === 408)) return;
    const [code, advice] = refusals[signIn ? 401 : status] ?? ["BAD_REQUEST", "Reload the page."];
    return [failure(code, `The site refused the call (${signIn ? "it sent a page" : status}). ${advice}`), headers];
  } catch {
    return;
  }
}

export async function send(spec: Spec, body: string, { source, signal }: CallOptions): Promise<Result> {
  const { endpoint = meta("webmcp-endpoint") || "/webmcp/" } = state.settings;
  const base = (typeof endpoint === "string" ? endpoint : endpoint()).replace(/\/?$/, "/");
  const headers = await headersFor(spec, source);
  headers.set("Content-Type", "application/json");
  if (signal?.aborted) return cancelled();
  const reply = await post(`${base}call/${spec.name}`, { headers, body, signal: (!writes(spec) && signal) || null });
  if (reply) return reply[0];
  if (!writes(spec)) return signal?.aborted ? cancelled() : lost(spec);
  // A second call could run twice on a server that has no record of the first. Asking for the outcome never runs it.
  for (const pause of [50, 400, 1500]) {
    await new Promise((resume) => setTimeout(resume, pause));
    const [result, replyHeaders] = (await post(`${base}outcome/${spec.name}`, { headers, body })) ?? [];
    const known =
      replyHeaders?.has("Idempotent-Replayed") || (!result?.success && result?.error.code === "INVALID_INPUT");
    if (result && known) return result;
  }
  return lost(spec);
}
