import { byId, make } from "./dom.ts";
import type { Call } from "./game.ts";

const feed = byId("feed");
const speakers: Record<Call["source"], string> = { human: "HUMAN", agent: "AGENT", simulator: "DEMO" };

export function clock(time: string | number): string {
  return new Date(time).toLocaleTimeString("en-GB", { hourCycle: "h23" });
}

export function outcome({ result }: Call): string {
  return result.success ? result.data.summary : `${result.error.code}: ${result.error.message}`;
}

function line(time: number, className: string, speaker: string, text: string): HTMLElement {
  return make("p", {}, make("time", {}, clock(time)), "  ", make("span", { className }, speaker.padEnd(7)), text);
}

export function clearFeed(): void {
  feed.replaceChildren();
}

export function addToFeed(calls: Call[]): void {
  const following = feed.scrollHeight - feed.scrollTop - feed.clientHeight < 40;
  for (const call of calls) {
    const began = Date.parse(call.time);
    const values = typeof call.input === "object" ? Object.values(call.input ?? {}) : [call.input];
    const written = `${call.tool}(${values.map((value) => JSON.stringify(value)).join(", ")})`;
    feed.append(
      line(began, call.source, speakers[call.source], `→ ${written}`),
      line(began + call.milliseconds, call.result.success ? "good" : "bad", "SYSTEM", `← ${outcome(call)}`),
    );
  }
  while (feed.childElementCount > 400) feed.firstElementChild?.remove();
  if (following) feed.scrollTop = feed.scrollHeight;
}
