import { announce, meta, warnOnce } from "./document.ts";
import { state } from "./state.ts";

/** The part of modelContext that every variant of it has. */
export interface Host {
  registerTool(tool: object, options: object): unknown;
  unregisterTool?(name: string): unknown;
}

interface HostOwner {
  modelContext?: Host;
}

export function findHost(): Host | undefined {
  const host = (document as HostOwner).modelContext ?? (navigator as HostOwner).modelContext;
  return host?.registerTool ? host : undefined;
}

/** The older navigator.modelContext ignores the signal that ends a registration. */
export function unregisterFromOlderHost(host: Host, name: string): void {
  if (host !== (document as HostOwner).modelContext) {
    (async () => host.unregisterTool?.(name))().catch(() => {}); // one that does heed the signal has dropped it already
  }
}

/** Loads the polyfill, if the page names one, and polls until a host appears: no event tells of it. */
export function awaitHost(found: () => void): void {
  const polyfill = state.settings.polyfill ?? meta("webmcp-polyfill");
  if (polyfill) state.polyfill ??= loadPolyfill(polyfill).then(found);
  if (state.polling) return;
  state.polling = true;
  setTimeout(
    () => {
      state.polling = false;
      if (findHost()) found();
      else awaitHost(found);
    },
    performance.now() < 10_000 ? 100 : 1000,
  );
}

async function loadPolyfill(polyfill: string | (() => Promise<unknown>)): Promise<void> {
  try {
    const loaded: { initializeWebMCPPolyfill?(): void } | undefined = await (typeof polyfill === "string"
      ? import(new URL(polyfill, document.baseURI).href)
      : polyfill());
    if (!findHost()) loaded?.initializeWebMCPPolyfill?.();
  } catch (error) {
    state.polyfillFailure = `The polyfill did not load: ${error}`;
    warnOnce(state.polyfillFailure);
    announce("change");
  }
}

const remedies: Record<string, string> = {
  SecurityError: "Send the header Origin-Agent-Cluster: ?1, and check exposedTo.",
  NotAllowedError: "Allow tools in the Permissions-Policy.",
  InvalidStateError: "Check that no other script or form uses a tool's name.",
};

/** A host may reject with anything, even an empty object. */
export function explainRefusal(error: unknown): string {
  const { name = "", message } = Object(error) as Partial<Error>;
  const reason = message ? `${name}: ${message}` : (typeof error === "string" && error) || "it gave no reason";
  return `The browser refused to register a tool (${reason}). ${remedies[name] ?? ""}`.trim();
}
