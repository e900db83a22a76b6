// A call that begins while another page loads would run and never be answered, so an agent's is refused or held back.

import type { Result } from "../core/contract.ts";
import { failure } from "../core/result.ts";
import { keepUntilReleased, shared } from "./shared.ts";

/** For how many milliseconds a page usually loads, and may load. No event says that a reply was a download, or empty. */
const usualLoad = 1000;
const longestLoad = 10_000;

interface Leaving {
  /** Has an entry for each reason to believe that another page is about to replace this one. */
  departures: Set<object>;
  /** While a page may be loading, this resolves with whether the present one has stayed. */
  staying?: Promise<boolean> | undefined;
}

export function leaving(): Leaving {
  return shared("leaving", () => ({ departures: new Set() }));
}

/** Refuses agents' calls until the returned function is called. */
export function beginLeaving(): () => void {
  return keepUntilReleased(leaving().departures, {});
}

/** Refuses agents' calls for a moment after a navigation has begun, and follows what comes of it. */
export function noteLoading(): void {
  const state = leaving();
  const endLeaving = beginLeaving();
  const { navigation } = globalThis as { navigation?: EventTarget };
  const outcome = new Promise<boolean>((resolve) => {
    const end = (event?: Event): void => {
      endLeaving();
      if (state.staying === outcome) state.staying = undefined;
      resolve(event?.type !== "pagehide");
    };
    for (const type of ["navigateerror", "navigatesuccess"]) navigation?.addEventListener(type, end, { once: true });
    addEventListener("pagehide", end, { once: true });
    setTimeout(end, longestLoad);
  });
  state.staying = outcome;
  setTimeout(endLeaving, usualLoad);
}

export function leavingRefusal(): Result {
  return failure("CONFLICT", "This page may be about to be left, so the call was not run. List the tools again.");
}
