// This compiles only if the runtime's view of the browser API fits the standard's own declarations.
/// <reference types="webmcp-types" />
import type { Host, HostTool } from "./runtime/host/modelcontext.ts";

declare const standard: WebMCP.ModelContext;
declare const tool: HostTool;

// What the runtime registers is a tool, and has no member that the standard lacks.
standard.registerTool(tool, { signal: new AbortController().signal, exposedTo: [] });
export const toolMember: keyof WebMCP.ModelContextTool = "" as keyof HostTool;

// The standard's host is one that the runtime can use. Only older hosts have unregisterTool.
export const host: Host = standard;
export const hostMember: keyof WebMCP.ModelContext = "" as Exclude<keyof Host, "unregisterTool">;
