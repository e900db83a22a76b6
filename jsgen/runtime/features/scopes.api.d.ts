import type { Scope } from "../api.d.ts";
import type { ScopeMap } from "../generated.d.ts";

/**
 * Resolves to true once a scope is active with these values and its tools are listed, as after a change of route. With no
 * values, in a page tool, it waits for an activation that came after the call began. It resolves to false if the signal
 * aborts first, or with no signal after five seconds.
 */
export declare function waitForScope<Name extends Scope>(
  scope: Name,
  options?: { signal?: AbortSignal | undefined; values?: ScopeMap[Name] },
): Promise<boolean>;
