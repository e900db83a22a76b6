import type { Broadcast } from "../../core/contract.ts";
import { isWrite } from "../../core/spec.ts";
import { listen, warnOnce } from "../../page/document.ts";
import { ownerOf, type Runtime } from "../../page/runtime.ts";
import { hasDocument, shared } from "../../page/shared.ts";
import { unshadowed } from "../../page/unshadowed.ts";
import { redrawFrom } from "./draw.ts";
import { fetchPage } from "./fetch.ts";
import { childrenOf, sentAs, setSentChildren } from "./sent.ts";

const regionSelector = "[data-webmcp-refresh]:not([data-webmcp-ignore] *)";

export function install(runtime: Runtime, signal: AbortSignal): void {
  if (document.readyState === "loading") document.addEventListener("readystatechange", rememberRegions, { once: true });
  else rememberRegions();
  // What htmx swaps in has come from the server too.
  listen(document, "htmx:load", signal, ({ target }) => {
    const { parentElement } = unshadowed(target as Element);
    if (parentElement && unshadowed(parentElement).closest(regionSelector))
      setSentChildren(parentElement, childrenOf(parentElement));
    rememberRegions();
  });
  // A refusal often means that the page is out of date.
  runtime.hooks.ended.push((spec) => isWrite(spec) && refresh(runtime));
  // Another bundle may lack the token with which this page is fetched, so each answers only for its own tools.
  listen(
    document,
    "webmcp:broadcast",
    signal,
    (event) => ownerOf((event as CustomEvent<Broadcast>).detail?.tool) === runtime && refresh(runtime),
  );
  const global = shared<{ refresh?: unknown }>("global", () => ({}));
  global.refresh ??= (page?: Document) => refresh(runtime, page);
}

export function refresh(runtime: Runtime, page?: Document): Promise<void> {
  if (!hasDocument() || !document.querySelector(regionSelector)) return Promise.resolve();
  // Only the last refresh to begin draws. An earlier one's copy may be older, so it waits for that one.
  const refreshes = shared<{ latest?: Promise<void> }>("refreshes", () => ({}));
  if (page instanceof Document) {
    refreshes.latest = Promise.resolve();
    draw(page);
    return refreshes.latest;
  }
  const address = ownAddress();
  const mine: Promise<void> = fetchPage(runtime, address).then((copy) => {
    if (refreshes.latest !== mine) return refreshes.latest;
    if (!copy?.page || address !== ownAddress()) return;
    const event = new CustomEvent("webmcp:refresh", {
      detail: { page: copy.page, status: copy.status },
      bubbles: true,
      cancelable: true,
    });
    // A redirect leads to some other page, such as one for signing in.
    if (document.body.dispatchEvent(event) && copy.status === 200 && !copy.isRedirected) draw(copy.page);
    return;
  });
  refreshes.latest = mine;
  return mine;
}

function ownAddress(): string {
  return location.href.replace(/#.*/, "");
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
