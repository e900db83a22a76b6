// Finds a bundle's endpoint and headers in its settings and the page's tags, and keeps those of two bundles apart.

import type { Connection } from "../core/connection.ts";
import { meta, metas, warnOnce } from "./document.ts";
import { type Runtime, runtimes } from "./runtime.ts";

export function connect(runtime: Runtime): Connection {
  return {
    endpoint: () => endpointOf(runtime),
    headers: () => headersOf(runtime),
    fetch: (url, init) => ((isOwn(runtime, url) && runtime.settings.fetch) || fetch)(url, init),
    warn: warnOnce,
    clocks: new Map(),
  };
}

/** Reports whether an address is the site's or its registry's. The page's headers and fetch may add a token for those alone. */
export function isOwn(runtime: Runtime, url: string | URL): boolean {
  return [location.origin, resolved(endpointOf(runtime)).origin].includes(resolved(url).origin);
}

/** Returns the endpoint that a tag names beside the bundle, as webmcpScript's does. */
export function namedEndpoint({ folders }: Runtime): string | undefined {
  return endpointTags().find((endpoint) => folders.has(folderOf(endpoint)));
}

function endpointOf(runtime: Runtime): string {
  const { endpoint = namedEndpoint(runtime) ?? pagesEndpoint(runtime) } = runtime.settings;
  return typeof endpoint === "string" ? endpoint : endpoint();
}

function pagesEndpoint(runtime: Runtime): string {
  const { url, isServed } = runtime.origin;
  const hasBundle = (endpoint: string) =>
    runtimes().some(({ folders }) => folders.has(folderOf(endpoint))) ||
    [...document.querySelectorAll("script")].some(({ src }) => src.startsWith(`${folderOf(endpoint)}tools.js`));
  // A tag beside which there is no bundle is for one that cannot know its endpoint, or else for the first.
  const followsTag = !isServed || (runtime === runtimes()[0] && runtimes().every(({ origin }) => origin.isServed));
  const tag = followsTag && endpointTags().find((endpoint) => !hasBundle(endpoint));
  return tag || (isServed && url ? new URL(".", url).href : "/webmcp/");
}

function endpointTags(): string[] {
  const scripts = [...document.querySelectorAll<HTMLElement>("script[data-webmcp-endpoint]")];
  const named = [
    ...metas("webmcp-endpoint").map(({ content }) => content),
    ...scripts.map(({ dataset }) => dataset.webmcpEndpoint),
  ];
  return named.filter((endpoint): endpoint is string => !!endpoint);
}

async function headersOf(runtime: Runtime): Promise<Headers> {
  const headers = new Headers(await runtime.settings.headers?.());
  for (const { content, dataset } of isPagesOwn(runtime) ? metas("webmcp-header") : []) {
    const { cookie: cookieName, meta: metaName } = dataset;
    const cookie = cookieName && `; ${document.cookie}`.split(`; ${cookieName}=`)[1]?.split(";")[0];
    const value = cookie ? decodeURIComponent(cookie) : metaName && meta(metaName);
    if (value) headers.set(content, value);
  }
  return headers;
}

/**
 * Reports whether the tokens in the page's tags are for a bundle's server. One on another origin may be a widget's, so it
 * gets them only if the page has named it, and has no other that could be its own.
 */
function isPagesOwn(runtime: Runtime): boolean {
  const isLocal = (each: Runtime) => resolved(endpointOf(each)).origin === location.origin;
  const isNamed = !!runtime.settings.endpoint || endpointTags().includes(endpointOf(runtime));
  return isLocal(runtime) || (isNamed && runtime === runtimes()[0] && !runtimes().some(isLocal));
}

function folderOf(endpoint: string): string {
  return resolved(endpoint).href.replace(/\/?$/, "/");
}

/** Resolves an address against the page's. A test's page may be about:blank, against which none can be. */
function resolved(address: string | URL): URL {
  return new URL(address, URL.canParse(address, document.baseURI) ? document.baseURI : "file:///");
}
