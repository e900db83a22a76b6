import type { CallEnded } from "./contract.ts";
import { warnOnce } from "./document.ts";
import { redrawFrom } from "./refresh-draw.ts";
import { noteWhatWasSentBack } from "./refresh-posted.ts";
import { childrenOf, sentAs, setSentChildren } from "./refresh-sent.ts";
import { isWrite } from "./spec.ts";
import { inBrowser, state } from "./state.ts";
import { unshadowed } from "./unshadowed.ts";

const regionSelector = "[data-webmcp-refresh]";
/** How many milliseconds the page may take to arrive. */
const patience = 30_000;

/** The last refresh to begin. An earlier one draws nothing, since its copy may be older, and waits for this. */
let latest: Promise<void> | undefined;

export function refresh(page?: Document): Promise<void> {
  if (!inBrowser || !document.querySelector(regionSelector)) return Promise.resolve();
  if (page instanceof Document) {
    latest = Promise.resolve();
    draw(page);
    return latest;
  }
  const address = ownAddress();
  const mine: Promise<void> = fetchPage(address).then(({ responseXML: fresh, responseURL, status }) => {
    if (latest !== mine) return latest;
    if (!fresh || address !== ownAddress()) return;
    const event = new CustomEvent("webmcp:refresh", {
      detail: { page: fresh, status },
      bubbles: true,
      cancelable: true,
    });
    // A redirect leads to some other page, such as one for signing in.
    if (document.body.dispatchEvent(event) && status === 200 && responseURL === address) draw(fresh);
    return;
  });
  latest = mine;
  return mine;
}

function ownAddress(): string {
  return location.href.replace(/#.*/, "");
}

/** This is the one way to parse a page that needs no Trusted Types policy. The page's scripts never run. */
function fetchPage(address: string): Promise<XMLHttpRequest> {
  const request = new XMLHttpRequest();
  request.open("GET", address);
  request.responseType = "document";
  request.timeout = patience;
  request.setRequestHeader("Accept", "text/html");
  request.setRequestHeader("Cache-Control", "no-cache");
  request.send();
  return new Promise((resolve) => request.addEventListener("loadend", () => resolve(request)));
}

function draw(page: Document): void {
  for (const region of document.querySelectorAll(regionSelector)) {
    const { id, parentElement } = unshadowed(region);
    if (!id) warnOnce("An element with data-webmcp-refresh needs an id.");
    const fresh = page.getElementById(id);
    const isNested = parentElement && unshadowed(parentElement).closest(`${regionSelector}[id]`);
    if (!fresh || isNested) continue;
    redrawFrom(region, fresh);
    (window as { htmx?: { process?(element: Element): void } }).htmx?.process?.(region);
  }
}

function rememberRegions(): void {
  for (const region of document.querySelectorAll(regionSelector)) sentAs(region);
}

if (inBrowser) {
  for (const note of [rememberRegions, noteWhatWasSentBack]) {
    if (document.readyState === "loading") document.addEventListener("readystatechange", note, { once: true });
    else note();
  }
  // What htmx swaps in has come from the server too.
  document.addEventListener("htmx:load", ({ target }) => {
    const { parentElement } = unshadowed(target as Element);
    if (parentElement && unshadowed(parentElement).closest(regionSelector))
      setSentChildren(parentElement, childrenOf(parentElement));
    rememberRegions();
  });
  // Another copy of the bundle in this page listens too. Only the last one loaded acts.
  const refreshIfCurrent = () => state.parts.refresh === refresh && refresh();
  document.addEventListener("webmcp:result", (event) => {
    const { tool, waitUntil } = (event as CustomEvent<CallEnded>).detail;
    const spec = state.specs.get(tool);
    // A refusal often means that the page is out of date.
    if (spec && isWrite(spec)) waitUntil(refreshIfCurrent());
  });
  document.addEventListener("webmcp:broadcast", refreshIfCurrent);
}
