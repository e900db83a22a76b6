import type { Broadcast, CallEnded } from "./contract.ts";
import { announce } from "./document.ts";
import { inBrowser, state } from "./state.ts";

/** Tells the site's other tabs of each write, and this one of theirs. It sends no input or result. */
export const broadcast: BroadcastChannel | undefined = inBrowser ? new BroadcastChannel("webmcp") : undefined;

if (broadcast) {
  // Another copy of the bundle in this page has a channel of its own. Only the last one loaded takes part.
  const isCurrent = (): boolean => state.parts.broadcast === broadcast;
  broadcast.onmessage = ({ data }: MessageEvent<Broadcast>) => isCurrent() && announce("broadcast", data);
  document.addEventListener("webmcp:write", (event) => {
    const { tool, source } = (event as CustomEvent<CallEnded>).detail;
    if (isCurrent()) broadcast.postMessage({ tool, source } satisfies Broadcast);
  });
}
