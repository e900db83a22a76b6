// Loading another page loses the result of every call that an agent is waiting for, though a write still runs.

import type { Spec } from "./spec.ts";
import { state } from "./state.ts";
import { sleep } from "./wait.ts";

/** The submissions of forms that have no result yet. The browser runs those tools, so they have no registration. */
export const formsOnTheirWay = new Set<{ spec: Spec }>();

/** Names the server's tools whose results an agent is waiting for. */
export function awaitedTools(): string[] {
  const running = [...state.specs.values()].filter(
    ({ name, page }) => !page && state.registrations.get(name)?.runningCalls,
  );
  return [...running, ...[...formsOnTheirWay].map(({ spec }) => spec)].map(({ name }) => name);
}

/** Resolves when an agent has all of its results, or after so many milliseconds. */
export async function resultsDelivered(patience: number): Promise<void> {
  const deadline = performance.now() + patience;
  while (awaitedTools().length && performance.now() < deadline) await sleep(10);
}
