import { schedule } from "./reconcile.ts";
import { activeScopeNames } from "./scopes.ts";
import { inBrowser } from "./state.ts";
import { status } from "./status.ts";
import { sleep } from "./wait.ts";

/** For how many milliseconds to wait, when the caller gives no signal. */
const patience = 5000;

export async function waitForScope(scope: string, options?: { signal?: AbortSignal | undefined }): Promise<boolean> {
  const signal = options?.signal ?? AbortSignal.timeout(patience);
  for (; inBrowser && !signal.aborted; await sleep(10)) {
    if (!activeScopeNames().has(scope)) continue;
    schedule();
    await status();
    return true;
  }
  return false;
}
