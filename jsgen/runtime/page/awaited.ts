// Loading another page loses the result of every call that an agent is waiting for, though a write still runs.

import { sleep } from "../core/wait.ts";
import { toolList } from "../host/registration.ts";
import { specOf } from "./runtime.ts";

/** Names the server's tools whose results an agent is waiting for. */
export function awaitedTools(): string[] {
  const names = new Set([...toolList().running].map(({ name }) => name));
  return [...names].filter((name) => specOf(name) && !specOf(name)?.page);
}

/** Resolves when an agent has all of its results, or after so many milliseconds. */
export async function resultsDelivered(patience: number): Promise<void> {
  const deadline = performance.now() + patience;
  while (awaitedTools().length && performance.now() < deadline) await sleep(10);
}
