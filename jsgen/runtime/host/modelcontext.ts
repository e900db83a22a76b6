// All that the runtime knows of the browser's API: where it is, what it takes, and how its hosts differ.
// jsgen/testdata/standard.ts checks these types against the standard's own.

import type { Result } from "../core/contract.ts";
import type { Schema, Spec } from "../core/spec.ts";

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

interface HostOwner {
  modelContext?: Host;
}

export function findHost(): Host | undefined {
  const host = (document as HostOwner).modelContext ?? (navigator as HostOwner).modelContext;
  return host?.registerTool ? host : undefined;
}

/** Reports whether a host may turn WebMCP off for a page whose list is long or changes often, as ChatGPT's does. */
export function hasLimits(host: Host): boolean {
  return !host.addEventListener;
}

/** Returns what a host is told of a tool. One with limits is spared the output schema, which would use up its bytes. */
export function definitionOf(spec: Spec, isLimited: boolean): Omit<HostTool, "execute"> {
  const { name, title, description, inputSchema, dataSchema, annotations } = spec;
  return {
    name,
    description,
    // Chromium 156 gives DevTools clients no schema at all if it has a letter such as é and nothing past U+00FF.
    // The thin space is past that.
    inputSchema: /[\x80-\xff]/.test(JSON.stringify(inputSchema))
      ? { ...inputSchema, description: `${inputSchema.description ?? ""}\u2009` }
      : inputSchema,
    ...(title && { title }),
    ...(dataSchema && !isLimited && { outputSchema: resultSchema(dataSchema) }),
    ...(annotations && { annotations }),
  };
}

/** Lists a tool until the signal aborts. It rejects if the host refuses the tool. */
export async function addTool(
  host: Host,
  spec: Spec & { exposedTo: string[] | undefined },
  run: (input: unknown, signal?: AbortSignal) => Promise<Result>,
  signal: AbortSignal,
): Promise<void> {
  const { name, exposedTo } = spec;
  const execute: HostTool["execute"] = async (input, options) => {
    const result = await run(input, options?.signal);
    return result.success ? result : { ...result, isError: true }; // An MCP client shows a result as an error only with this.
  };
  // A polyfill that made a tool of the form gives its name up in a mutation observer.
  if (spec.form && !hasLimits(host)) await undefined;
  const remove = async () => host.unregisterTool?.(name);
  // The older navigator.modelContext may ignore the signal. If it has heeded it, this fails.
  if (host !== (document as HostOwner).modelContext) signal.onabort = () => isRefused || remove().catch(() => {});
  let isRefused = false;
  try {
    await host.registerTool(
      { ...definitionOf(spec, hasLimits(host)), execute },
      { signal, ...(exposedTo && { exposedTo }) },
    );
  } catch (error) {
    isRefused = true; // The name may be another script's.
    throw error;
  }
}

const remedies: Record<string, string> = {
  SecurityError: "Send the header Origin-Agent-Cluster: ?1, and check exposedTo.",
  NotAllowedError: 'Allow tools in the Permissions-Policy, and give an iframe allow="tools".',
  InvalidStateError: "Check that no other script or form uses a tool's name.",
};

/** Words a failed registration for a developer. A host may reject with anything, even an empty object. */
export function explainRefusal(error: unknown): string {
  const { name = "", message } = Object(error) as Partial<Error>;
  const reason = message ? `${name}: ${message}` : (typeof error === "string" && error) || "it gave no reason";
  return `The browser refused to register a tool (${reason}). ${remedies[name] ?? ""}`.trim();
}

/** Asks agents not to read the list of tools until the promise settles, in a host that can. */
export function expectToolChange(done: Promise<unknown>): void {
  try {
    findHost()?.waitForToolsUntil?.(done);
  } catch {
    // It throws where tools are not allowed. Registering fails there too, and reports the cause.
  }
}

/** Calls a listener when any script or form changes the list of tools, in a host that tells. */
export function onToolChange(listener: () => void): void {
  findHost()?.addEventListener?.("toolchange", listener);
}

/** Reports whether the browser itself makes a tool of a form that has a toolname. */
export function hasDeclarativeForms(): boolean {
  return "agentInvoked" in (globalThis.SubmitEvent?.prototype ?? {});
}

/**
 * Returns a schema that every result of a tool satisfies. An agent may reject a result that breaks it, and would then
 * take a write for failed, so it admits failures and the null data that comes with a warning.
 */
function resultSchema(data: Schema): object {
  const text = { type: "string" };
  return {
    type: "object",
    properties: {
      success: { type: "boolean" },
      data: { anyOf: [data, { type: "null" }] },
      warning: text,
      error: { type: "object", properties: { code: text, message: text } },
    },
    required: ["success"],
  };
}
