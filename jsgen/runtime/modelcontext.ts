// The browser API as the runtime uses it. jsgen/testdata/standard.ts checks these types against the standard's own.

/** A tool as registerTool takes it. */
export interface HostTool {
  name: string;
  title?: string;
  description: string;
  inputSchema: object;
  outputSchema?: object;
  annotations?: { readOnlyHint?: boolean };
  /** Some hosts pass no options. */
  execute: (input: unknown, options?: { signal?: AbortSignal }) => Promise<unknown>;
}

/**
 * A modelContext, whether native, polyfilled or supplied by an agent's own browser. Only registerTool is in all.
 * getTools is left out on purpose: if a page is left while that call is under way, the whole of Chromium crashes.
 */
export interface Host {
  registerTool: (tool: HostTool, options: { signal: AbortSignal; exposedTo?: string[] }) => unknown;
  unregisterTool?: (name: string) => unknown;
  waitForToolsUntil?: (ready: Promise<unknown>) => void;
  addEventListener?: EventTarget["addEventListener"];
}
