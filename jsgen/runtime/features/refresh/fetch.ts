import { warnOnce } from "../../page/document.ts";
import type { Runtime } from "../../page/runtime.ts";

/** How many milliseconds the page may take to arrive. */
const patience = 30_000;
const pageHeaders = { Accept: "text/html", "Cache-Control": "no-cache" };

interface Copy {
  page: Document | null;
  status: number;
  isRedirected: boolean;
}

/** Fetches and parses a page, as the application would ask for it. Its scripts never run. */
export function fetchPage(runtime: Runtime, address: string): Promise<Copy | undefined> {
  const { fetch: ownFetch, headers } = runtime.settings;
  return ownFetch || headers ? withSettings(runtime, address) : withCookiesAlone(address);
}

/** This is the one way to parse a page that needs no Trusted Types policy. */
async function withCookiesAlone(address: string): Promise<Copy> {
  const request = new XMLHttpRequest();
  request.open("GET", address);
  request.responseType = "document";
  request.timeout = patience;
  for (const [name, value] of Object.entries(pageHeaders)) request.setRequestHeader(name, value);
  request.send();
  await new Promise((resolve) => request.addEventListener("loadend", resolve));
  return { page: request.responseXML, status: request.status, isRedirected: request.responseURL !== address };
}

async function withSettings({ connection }: Runtime, address: string): Promise<Copy | undefined> {
  try {
    const headers = new Headers(await connection.headers());
    for (const [name, value] of Object.entries(pageHeaders)) headers.set(name, value);
    // In this mode no redirect can take the headers to another origin.
    const response = await connection.fetch(address, {
      headers,
      mode: "same-origin",
      signal: AbortSignal.timeout(patience),
    });
    const isPage = /html/.test(response.headers.get("Content-Type") ?? "");
    const html = new TextDecoder(document.characterSet).decode(await response.arrayBuffer());
    return { page: isPage ? parse(html) : null, status: response.status, isRedirected: response.redirected };
  } catch {
    return; // What is shown stays.
  }
}

interface Policy {
  createHTML(html: string): string;
}

function parse(html: string): Document | null {
  const { trustedTypes } = window as { trustedTypes?: { createPolicy(name: string, rules: Policy): Policy } };
  // The text is the site's own page, so the policy passes it unchanged. Only this function has the policy.
  const unchanged: Policy = { createHTML: (text) => text };
  parser.policy ??= attempt(() => trustedTypes?.createPolicy("webmcp", unchanged)) ?? unchanged;
  const page = attempt(() => new DOMParser().parseFromString(parser.policy?.createHTML(html) ?? html, "text/html"));
  if (!page) warnOnce('The page cannot be refreshed. Add "webmcp" to trusted-types in its Content-Security-Policy.');
  return page ?? null;
}

const parser: { policy?: Policy } = {};

function attempt<Value>(action: () => Value): Value | undefined {
  try {
    return action();
  } catch {
    return;
  }
}
