// A call that begins while another page loads would run and never be answered, so an agent's is refused or held back.

import type { Result } from "./contract.ts";
import { failure } from "./result.ts";
import { keepUntilReleased, state } from "./state.ts";

/** For how many milliseconds a page usually loads, and may load. No event says that a reply was a download, or empty. */
const [usualLoad, longestLoad] = [1000, 10_000];

/** While a page may be loading, this resolves with whether the present one has stayed. */
export let staying: Promise<boolean> | undefined;

/** Refuses agents' calls until the returned function is called. */
export function beginLeaving(): () => void {
  return keepUntilReleased(state.departures, {}, undefined);
}

/** Refuses agents' calls for a moment after a navigation has begun, and follows what comes of it. */
export function noteLoading(): void {
  const endLeaving = beginLeaving();
  const { navigation } = globalThis as { navigation?: EventTarget };
  const outcome = new Promise<boolean>((resolve) => {
    const end = (event?: Event): void => {
      endLeaving();
      if (staying === outcome) staying = undefined;
      resolve(event?.type !== "pagehide");
    };
    for (const type of ["navigateerror", "navigatesuccess"]) navigation?.addEventListener(type, end, { once: true });
    addEventListener("pagehide", end, { once: true });
    setTimeout(end, longestLoad);
  });
  staying = outcome;
  setTimeout(endLeaving, usualLoad);
}

export function leavingRefusal(): Result {
  return failure("CONFLICT", "This page may be about to be left, so the call was not run. List the tools again.");
}
