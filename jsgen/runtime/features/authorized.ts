// Leaves out the tools that the server would refuse this person, and until it has said which, all that it might.

import { type Connection, routeURL } from "../core/connection.ts";
import { isRedirect, request } from "../core/request.ts";
import { mayHaveWritten } from "../core/result.ts";
import type { Spec } from "../core/spec.ts";
import { expectToolChange } from "../host/modelcontext.ts";
import { schedule, toolList } from "../host/registration.ts";
import { listen } from "../page/document.ts";
import type { Runtime } from "../page/runtime.ts";
import { unshadowed } from "../page/unshadowed.ts";

/** How many milliseconds the server may take to answer, before every tool is offered. */
const patience = 5000;

export function install(runtime: Runtime, signal: AbortSignal): void {
  const { hooks, connection, settings } = runtime;
  /** The names that the server last gave. It is "all" if the server did not say, since it still checks every call. */
  let allowed: Set<string> | "all" | undefined;
  /** The last question, with the address and the source of headers that it was asked with. */
  let last: { url: string; headers: unknown; answered: Promise<void> } | undefined;

  const isPermitted = (spec: Spec): boolean => !spec.authorizedOnly || allowed === "all" || !!allowed?.has(spec.name);
  const listURL = () => routeURL(connection, "authorized.json");
  const ask = (): Promise<void> => {
    const url = listURL();
    const answered: Promise<void> = fetchNames(connection, url).then((names) => {
      if (last?.answered !== answered) return last?.answered;
      allowed = names ?? allowed ?? "all";
      return schedule();
    });
    last = { url, headers: settings.headers, answered };
    toolList().answered = Promise.all([toolList().answered, answered]).then(() => {});
    expectToolChange(answered);
    return answered;
  };
  // Until a host has wanted the list, there is nothing to ask again.
  const askAgain = () => last && ask();

  hooks.isPermitted = isPermitted;
  hooks.recheck = askAgain;
  hooks.offer.push((tools) => {
    if (last?.url !== listURL() || last.headers !== settings.headers) ask();
    if (allowed) withdrawForms(runtime, isPermitted);
    return tools.filter(isPermitted);
  });
  hooks.ended.push((spec, result) => {
    // A write may sign in or change a plan, and a refusal shows that the list is out of date.
    const wasRefused = !result.success && spec.authorizedOnly && result.error.code !== "INVALID_INPUT";
    return wasRefused || mayHaveWritten(spec, result) ? askAgain() : undefined;
  });
  onPossibleSignIn(askAgain, signal);
}

async function fetchNames(connection: Connection, url: string): Promise<Set<string> | undefined> {
  try {
    const headers = new Headers(await connection.headers());
    const signal = AbortSignal.timeout(patience);
    // A service worker's cache takes no notice of Cache-Control, but cannot hold the reply to a POST.
    const response = await request(connection, url, { headers, signal });
    // A site's own sign-in check may answer in the registry's place, and would refuse every call too.
    if (response.status === 401 || isRedirect(response)) return new Set();
    const { tools } = await response.json();
    if (Array.isArray(tools)) return new Set(tools);
  } catch {
    // The warning below covers this.
  }
  connection.warn(`${url} did not say which tools this person may use.`);
  return;
}

/** The browser makes a tool of a form that the bundle leaves to it, for as long as the form has a toolname. */
function withdrawForms({ specs }: Runtime, isPermitted: (spec: Spec) => boolean): void {
  for (const form of [...document.querySelectorAll("form[toolname],form[data-webmcp-refused]")].map(unshadowed)) {
    const spec = specs.get(form.getAttribute("toolname") ?? form.getAttribute("data-webmcp-refused") ?? "");
    if (!spec) continue;
    const [from, to] = isPermitted(spec) ? ["data-webmcp-refused", "toolname"] : ["toolname", "data-webmcp-refused"];
    if (!form.hasAttribute(from)) continue;
    form.removeAttribute(from);
    form.setAttribute(to, spec.name);
  }
}

/** Another tab, Turbo, htmx or a router may sign a person in with no page load, and no call through the bundle. */
function onPossibleSignIn(listener: () => void, signal: AbortSignal): void {
  const on = <Detail>(type: string, applies: (detail: Detail) => unknown = () => true): void =>
    listen(document, type, signal, (event) => applies((event as CustomEvent<Detail>).detail) && listener());
  on("webmcp:broadcast");
  on("turbo:submit-end");
  on<{ requestConfig?: { verb: string } }>("htmx:afterRequest", ({ requestConfig }) => requestConfig?.verb !== "get");
  // This is the same event in htmx 4.
  on<{ ctx?: { request: { method: string } } }>(
    "htmx:after:request",
    ({ ctx }) => ctx && ctx.request.method.toUpperCase() !== "GET",
  );
  on("visibilitychange", () => !document.hidden);
  let path = routerPath();
  listen((globalThis as { navigation?: EventTarget }).navigation, "currententrychange", signal, () => {
    if (path !== routerPath()) listener();
    path = routerPath();
  });
}

/** Returns the page's path, with the one that a hash router keeps after the #. */
function routerPath(): string {
  return location.pathname + (/^#!?\//.test(location.hash) ? location.hash : "");
}
