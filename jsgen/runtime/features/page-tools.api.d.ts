import type { Input, Output } from "../api.d.ts";
import type { CallOptions } from "../core/contract.ts";
import type { PageTool } from "../generated.d.ts";

/**
 * Implements a page tool, and offers it until the signal aborts or the returned function
 * is called. To fail with a code, throw an object with a `code` and a `message`, as `unwrap` does.
 */
export declare function implement<Name extends PageTool>(
  name: Name,
  run: (input: Input<Name>, options: CallOptions) => Output<Name> | Promise<Output<Name>>,
  options?: { signal?: AbortSignal | undefined },
): () => void;
