// Tells a person, wherever the page is scrolled to, that the server is slow or is not answering.

import type { ToolError } from "../webmcp/tools.js";
import { byId, isStandalone } from "./dom.ts";

const notice = byId("trouble");
const noticeSeconds = 6;
const newsSeconds = 15;
let timer: number | undefined;
let passing = "";
let waits = 0;

export let reachable = true;
export const unreachable: string = `The ${isStandalone ? "game cannot be loaded" : "server cannot be reached"}. Trying again…`;

function draw(): void {
  const text = passing || (reachable ? "" : unreachable);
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

/** Says what became of the person's game. A move does not clear it, since that may be an agent's. */
export function showNews(text: string): void {
  const news = byId("news");
  if (news.textContent) return; // the first notice has the cause
  news.textContent = text;
  setTimeout(() => news.replaceChildren(), newsSeconds * 1000);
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

export function isUnanswered({ code }: ToolError): boolean {
  return ["OUTCOME_UNKNOWN", "UNAVAILABLE", "TIMEOUT", "INTERNAL"].includes(code);
}

/** Shows a failure that is no part of the game, whose own message is written for an agent. It reports whether this was one. */
export function explainTrouble(error: ToolError): boolean {
  const { code, retryAfterSeconds } = error;
  if (code === "RATE_LIMITED") {
    const seconds = retryAfterSeconds ?? noticeSeconds;
    showTrouble(`Too many tries. Wait ${seconds} s, then try again.`, seconds);
  } else if (isUnanswered(error)) {
    showTrouble("The game did not answer that move. If it does not show here, try it again.");
  } else {
    return code === "GAME_EXPIRED"; // of which a dialog tells
  }
  return true;
}
