// Draws one call.

import type { Call, Exchange, HeaderLines, Summary } from "./api.ts";
import { curlPanel } from "./curl.ts";
import { badge, box, bytes, type Child, code, faint, folded, note, pre, section, type Tone } from "./dom.ts";

function toneOf(call: Summary): Tone {
  if (call.code === "NEEDS_APPROVAL") return "";
  if (call.code === "OUTCOME_UNKNOWN" || (!call.code && call.hasWarning)) return "caution";
  return call.code ? "bad" : "good";
}

export function outcomeBadge(call: Summary): HTMLElement {
  return badge(call.code || (call.hasWarning ? "warning" : "ok"), toneOf(call));
}

export function timeOf(call: Summary): string {
  return new Date(call.time).toLocaleTimeString(undefined, { hourCycle: "h23" });
}

export function callView(call: Call, endpoint: string): Child[] {
  const { caller, input, repairs, exchanges, result, message, resultBytes } = call.details;
  const facts = [timeOf(call), `${call.milliseconds.toFixed(1)} ms`, `from ${call.source || "a client"}`, caller];
  return [
    box("badges", outcomeBadge(call), call.replayed && badge("replayed"), faint(facts.filter(Boolean).join(" · "))),
    message && note(message, toneOf(call)),
    box("columns", section("Input", pre(input)), section(`Result, ${bytes(resultBytes)}`, pre(result))),
    curlPanel("POST", `${endpoint}call/${encodeURIComponent(call.tool)}`, "application/json", input),
    !!repairs && section("Repairs to the input", ...repairs.map((repair) => note(repair))),
    !!exchanges && section("Requests to routes", ...exchanges.map(exchangeView)),
  ];
}

const tones: Record<string, Tone> = { done: "good", read: "good", unknown: "caution" };

function exchangeView(x: Exchange): HTMLElement {
  const tone = tones[x.Outcome] ?? "bad";
  return box(
    "exchange",
    box("badges", code(`${x.Method} ${x.URL} → ${x.Status}`), badge(x.Outcome, tone)),
    note(x.Reason, tone),
    box("columns", message("Request", x.RequestHeader, x.RequestBody), message("Reply", x.ReplyHeader, x.ReplyBody)),
    curlPanel(x.Method, x.URL, x.RequestHeader["Content-Type"]?.[0], x.RequestBody),
  );
}

function message(title: string, headers: HeaderLines, body: string): HTMLElement {
  const lines = Object.entries(headers).map(([name, values]) => `${name}: ${values.join(", ")}`);
  return section(
    title,
    body ? pre(body) : faint("No body"),
    !!lines.length && folded("Headers", pre(lines.join("\n"))),
  );
}
