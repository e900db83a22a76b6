import type { CallEnded } from "./contract.ts";
import { warnOnce } from "./document.ts";
import { expectToolChange } from "./host.ts";
import { schedule } from "./reconcile.ts";
import { headersFor, request, routeURL } from "./request.ts";
import { isWrite, type Spec } from "./spec.ts";
import { inBrowser, state } from "./state.ts";
import { unshadowed } from "./unshadowed.ts";

/** How many milliseconds the server may take to answer, before every tool is offered. */
const patience = 5000;

/** The names that the server last gave. It is "all" if the server did not say, since it still checks every call. */
let allowed: Set<string> | "all" | undefined;
/** The address and the source of headers that the last question was asked with. */
let askedWith: [url: string, headers: unknown] | undefined;
let lastQuestion = 0;

/** Leaves out the tools that the server would refuse this person, and until it has said which, all that it might. */
export function authorized(specs: Spec[]): Spec[] {
  if (askedWith?.[0] !== listURL() || askedWith[1] !== state.settings.headers) ask();
  withdrawForms();
  return specs.filter(isAllowed);
}

function isAllowed(spec: Spec): boolean {
  return !spec.authorizedOnly || allowed === "all" || !!allowed?.has(spec.name);
}

function listURL(): string {
  return routeURL("", "authorized.json");
}

function ask(): Promise<void> {
  askedWith = [listURL(), state.settings.headers];
  lastQuestion++;
  const question = lastQuestion;
  state.listing = fetchNames(askedWith[0]).then((names) => {
    if (question !== lastQuestion) return state.listing;
    allowed = names ?? allowed ?? "all";
    schedule();
    return;
  });
  expectToolChange(state.listing);
  return state.listing;
}

async function fetchNames(url: string): Promise<Set<string> | undefined> {
  try {
    const [anyTool] = state.specs.values();
    const headers = await headersFor({ ...(anyTool as Spec), annotations: { readOnlyHint: true } }, undefined);
    const signal = AbortSignal.timeout(patience);
    // A service worker's cache takes no notice of Cache-Control, but cannot hold the reply to a POST.
    const response = await request(url, { headers, signal });
    // A site's own sign-in check may answer in the registry's place, and would refuse every call too.
    if (response.status === 401 || response.type === "opaqueredirect") return new Set();
    const { tools } = await response.json();
    if (Array.isArray(tools)) return new Set(tools);
  } catch {
    // The warning below covers this.
  }
  warnOnce(`${url} did not say which tools this person may use.`);
  return;
}

/** The browser makes a tool of a form that the bundle leaves to it, for as long as the form has a toolname. */
function withdrawForms(): void {
  if (!allowed) return;
  for (const form of [...document.querySelectorAll("form[toolname],form[data-webmcp-refused]")].map(unshadowed)) {
    const spec = state.specs.get(form.getAttribute("toolname") ?? form.getAttribute("data-webmcp-refused") ?? "");
    if (!spec) continue;
    const [from, to] = isAllowed(spec) ? ["data-webmcp-refused", "toolname"] : ["toolname", "data-webmcp-refused"];
    if (!form.hasAttribute(from)) continue;
    form.removeAttribute(from);
    form.setAttribute(to, spec.name);
  }
}

/** Asks again, unless no host has wanted the list or a later copy of the bundle has taken over. */
function askAgain(): Promise<void> | undefined {
  return askedWith && state.parts.authorized === authorized ? ask() : undefined;
}

/** Returns the page's path, with the one that a hash router keeps after the #. */
function routerPath(): string {
  return location.pathname + (/^#!?\//.test(location.hash) ? location.hash : "");
}

if (inBrowser) {
  // A write may sign in or change a plan, and a refusal shows that the list is out of date.
  document.addEventListener("webmcp:result", (event) => {
    const { tool, result, waitUntil } = (event as CustomEvent<CallEnded>).detail;
    const spec = state.specs.get(tool);
    const mayHaveChanged = result.success
      ? spec && isWrite(spec)
      : spec?.authorizedOnly && result.error.code !== "INVALID_INPUT";
    if (mayHaveChanged) waitUntil(askAgain());
  });
  document.addEventListener("webmcp:broadcast", askAgain);
  // Turbo, htmx or a router may sign a person in with no page load, and no call through the bundle.
  document.addEventListener("turbo:submit-end", askAgain);
  document.addEventListener("htmx:afterRequest", (event) => {
    const { requestConfig } = (event as CustomEvent<{ requestConfig?: { verb: string } }>).detail;
    if (requestConfig?.verb !== "get") askAgain();
  });
  // This is the same event in htmx 4.
  document.addEventListener("htmx:after:request", (event) => {
    const { ctx } = (event as CustomEvent<{ ctx?: { request: { method: string } } }>).detail;
    if (ctx && ctx.request.method.toUpperCase() !== "GET") askAgain();
  });
  let path = routerPath();
  (globalThis as { navigation?: EventTarget }).navigation?.addEventListener("currententrychange", () => {
    if (path !== routerPath()) askAgain();
    path = routerPath();
  });
  document.addEventListener("visibilitychange", () => document.hidden || askAgain());
}
