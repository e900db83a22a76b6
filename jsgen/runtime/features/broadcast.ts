// Tells the site's other tabs of each write, and this one of theirs. It sends no input or result.

import type { Broadcast } from "../core/contract.ts";
import { mayHaveWritten } from "../core/result.ts";
import { announce } from "../page/document.ts";
import type { Runtime } from "../page/runtime.ts";
import { hasDocument, shared } from "../page/shared.ts";

export function install({ hooks }: Runtime): void {
  // With a channel each, the page's bundles would take one another for other tabs.
  const channel = shared("broadcast", () => {
    const opened = new BroadcastChannel("webmcp");
    opened.onmessage = ({ data }) => hasDocument() && announce("broadcast", data);
    (opened as { unref?(): void }).unref?.(); // Under jsdom the channel is Node's, and would keep a test run from ending.
    return opened;
  });
  hooks.ended.push((spec, result, source) => {
    if (mayHaveWritten(spec, result)) channel.postMessage({ tool: spec.name, source } satisfies Broadcast);
  });
}
