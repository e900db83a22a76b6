import { announce, meta, warnOnce } from "./document.ts";
import type { Host } from "./modelcontext.ts";
import { state } from "./state.ts";

interface HostOwner {
  modelContext?: Host;
}

export function findHost(): Host | undefined {
  const host = (document as HostOwner).modelContext ?? (navigator as HostOwner).modelContext;
  return host?.registerTool ? host : undefined;
}

/** Asks agents not to read the list of tools until the promise settles, in a host that can. */
export function expectToolChange(done: Promise<unknown>): void {
  try {
    findHost()?.waitForToolsUntil?.(done);
  } catch {
    // It throws where tools are not allowed. Registering fails there too, and reports the cause.
  }
}

/** Removes a tool from the older navigator.modelContext, which may ignore the signal that ends a registration. */
export async function unregisterFromOlderHost(host: Host, name: string): Promise<void> {
  try {
    if (host !== (document as HostOwner).modelContext) await host.unregisterTool?.(name);
  } catch {
    // This host heeded the signal, so the tool was already gone.
  }
}

/** Loads the polyfill, if the page names one, and polls until a host appears, because no event announces one. */
export function awaitHost(found: () => void): void {
  const polyfill = state.settings.polyfill ?? meta("webmcp-polyfill");
  if (polyfill) state.polyfillLoaded ??= loadPolyfill(polyfill).then(found);
  if (state.pollingForHost) return;
  state.pollingForHost = true;
  const pageIsYoung = performance.now() < 10_000;
  setTimeout(
    () => {
      state.pollingForHost = false;
      if (findHost()) found();
      else awaitHost(found);
    },
    pageIsYoung ? 100 : 1000,
  );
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

/** Words a failed registration for a developer. A host may reject with anything, even an empty object. */
export function explainRefusal(error: unknown): string {
  const { name = "", message } = Object(error) as Partial<Error>;
  const reason = message ? `${name}: ${message}` : (typeof error === "string" && error) || "it gave no reason";
  return `The browser refused to register a tool (${reason}). ${remedies[name] ?? ""}`.trim();
}
