import { announce, meta, warnOnce } from "../page/document.ts";
import { runtimes } from "../page/runtime.ts";
import { shared } from "../page/shared.ts";
import { findHost } from "./modelcontext.ts";

interface Search {
  isPolling?: boolean;
  polyfillLoaded?: Promise<void>;
  polyfillFailure?: string;
}

export function hostSearch(): Search {
  return shared("hostSearch", () => ({}));
}

/** Loads the polyfill, if the page names one, and polls until a host appears, because no event announces one. */
export function awaitHost(found: () => void): void {
  const search = hostSearch();
  const polyfill = runtimes().find(({ settings }) => settings.polyfill)?.settings.polyfill ?? meta("webmcp-polyfill");
  if (polyfill) search.polyfillLoaded ??= loadPolyfill(polyfill).then(found);
  if (search.isPolling) return;
  search.isPolling = true;
  const pageIsYoung = performance.now() < 10_000;
  const timer: unknown = setTimeout(
    () => {
      search.isPolling = false;
      found();
    },
    pageIsYoung ? 100 : 1000,
  );
  (timer as { unref?(): void }).unref?.(); // Under jsdom the timer is Node's, and would keep a test run from ending.
}

async function loadPolyfill(polyfill: string | (() => Promise<unknown>)): Promise<void> {
  try {
    const loaded: { installWebMCP?(): void; initializeWebMCPPolyfill?(): void } | undefined = await (typeof polyfill ===
    "string"
      ? import(new URL(polyfill, document.baseURI).href)
      : polyfill());
    // The standard's polyfill and @mcp-b's each have an entry that installs nothing until it is told to.
    if (!findHost()) (loaded?.installWebMCP ?? loaded?.initializeWebMCPPolyfill)?.();
  } catch (error) {
    const failure = `The polyfill did not load: ${error}`;
    hostSearch().polyfillFailure = failure;
    warnOnce(failure);
    announce("change");
  }
}
