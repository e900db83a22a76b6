// A call that begins while another page loads would run and never be answered, so an agent's is refused.

import type { Result } from "./contract.ts";
import { failure } from "./result.ts";
import { keepUntilReleased, state } from "./state.ts";

/** For how many milliseconds a page may load. No event says that a reply was a download, or had no content. */
const longestLoad = 10_000;

/** Refuses agents' calls until the returned function is called. */
export function beginLeaving(): () => void {
  return keepUntilReleased(state.departures, {}, undefined);
}

/** Refuses agents' calls until the navigation that has just begun turns out to keep this page, or comes back to it. */
export function noteLoading(): void {
  const stay = beginLeaving();
  const { navigation } = globalThis as { navigation?: EventTarget };
  for (const type of ["navigateerror", "navigatesuccess"]) navigation?.addEventListener(type, stay, { once: true });
  addEventListener("pagehide", stay, { once: true });
  setTimeout(stay, longestLoad);
}

export function refusalIfLeaving(): Result | undefined {
  if (!state.departures.size) return;
  return failure("CONFLICT", "Another page is loading, so the call was not run. List the tools again when it has.");
}
