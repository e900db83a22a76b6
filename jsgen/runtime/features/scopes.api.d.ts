import type { Scope } from "../api.d.ts";

/**
 * Resolves to true once a scope is active and its tools are listed, as after a change of route. It resolves to false
 * if the signal aborts first, or with no signal after five seconds.
 */
export declare function waitForScope(scope: Scope, options?: { signal?: AbortSignal | undefined }): Promise<boolean>;
