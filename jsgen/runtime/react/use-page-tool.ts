import { useCommit, useLatest } from "./commit.ts";
import type * as webmcp from "./tools.js";
import { implement } from "./tools.js";

/** Implements a page tool while the component is mounted. Each call runs the function of the latest render. */
export function usePageTool<Name extends webmcp.PageTool>(
  name: Name,
  run: (input: webmcp.Input<Name>, options: webmcp.CallOptions) => webmcp.Output<Name> | Promise<webmcp.Output<Name>>,
): void {
  const latest = useLatest(run);
  useCommit(() => implement(name, (input, options) => latest.current(input, options)), [name]);
}
