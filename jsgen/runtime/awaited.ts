// Loading another page loses the result of every call that an agent is waiting for, though a write still runs.

import { state } from "./state.ts";
import { sleep } from "./wait.ts";

/** Names the server's tools whose results an agent is waiting for. */
export function awaitedTools(): string[] {
  const names = new Set([...state.running].map(({ name }) => name));
  return [...names].filter((name) => state.specs.has(name) && !state.specs.get(name)?.page);
}

/** Resolves when an agent has all of its results, or after so many milliseconds. */
export async function resultsDelivered(patience: number): Promise<void> {
  const deadline = performance.now() + patience;
  while (awaitedTools().length && performance.now() < deadline) await sleep(10);
}
