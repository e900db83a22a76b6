import { useCommit, useLatest } from "./commit.ts";
import type * as webmcp from "./tools.js";
import { tools } from "./tools.js";

/**
 * Calls the listener after each write, the person's or an agent's, that took effect or may have. Return the promise
 * of a refetch, and an agent gets its result once the page shows it, or after two seconds.
 */
export function useWrites(listener: (event: webmcp.ResultEvent) => unknown): void {
  const latest = useLatest(listener);
  useCommit(() => {
    const onWrite = ({ detail }: CustomEvent): void => {
      // The document also has the writes of other bundles.
      if (Object.hasOwn(tools, detail.tool)) detail.waitUntil(latest.current(detail));
    };
    document.addEventListener("webmcp:write", onWrite);
    return () => document.removeEventListener("webmcp:write", onWrite);
  }, []);
}
