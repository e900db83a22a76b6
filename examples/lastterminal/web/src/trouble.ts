// Tells a person, wherever the page is scrolled to, that the server is slow or is not answering.

import type { ToolError } from "../webmcp/tools.js";
import { byId } from "./dom.ts";

const notice = byId("trouble");
const noticeSeconds = 6;
let timer: number | undefined;
let passing = "";
let reachable = true;
let waits = 0;

function draw(): void {
  const text = passing || (reachable ? "" : "The server cannot be reached. Trying again…");
  if (notice.textContent !== text) notice.textContent = text;
  byId("waiting").hidden = waits === 0;
}

/** Shows a notice, which clears by itself. With no text it clears the last one now. */
export function showTrouble(text: string, seconds = noticeSeconds): void {
  clearTimeout(timer);
  passing = text;
  if (text) timer = setTimeout(() => showTrouble(""), seconds * 1000);
  draw();
}

export function showReachable(is: boolean): void {
  reachable = is;
  draw();
}

/** Counts a request that has begun (1) or ended (-1). */
export function countWait(change: 1 | -1): void {
  waits += change;
  draw();
}

/** Shows a failure that is no part of the game, whose own message is written for an agent. It reports whether this was one. */
export function explainTrouble({ code, retryAfterSeconds }: ToolError): boolean {
  if (code === "RATE_LIMITED") {
    const seconds = retryAfterSeconds ?? noticeSeconds;
    showTrouble(`Too many tries. Wait ${seconds} s, then try again.`, seconds);
  } else if (["OUTCOME_UNKNOWN", "UNAVAILABLE", "TIMEOUT", "INTERNAL"].includes(code)) {
    showTrouble("The server did not answer that move. If it does not show here, try it again.");
  } else {
    return false;
  }
  return true;
}
