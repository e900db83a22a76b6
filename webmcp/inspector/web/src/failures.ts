// The table of where agents struggle.

import type { ToolStats } from "./api.ts";
import { badge, box, bytes, code, faint, fill, h, type Tone, table } from "./dom.ts";

const failuresOf = (stats: ToolStats): number => Object.values(stats.failures ?? {}).reduce((a, b) => a + b, 0);

export function drawFailures(main: HTMLElement, all: Record<string, ToolStats>): void {
  const worstFirst = Object.entries(all).sort(([, a], [, b]) => failuresOf(b) - failuresOf(a) || b.calls - a.calls);
  const rows = worstFirst.map(([name, stats]) => [
    [code(name)],
    [`${stats.calls}`],
    [`${Math.round((100 * failuresOf(stats)) / stats.calls)}%`],
    [mostFrequent(stats.failures, "bad")],
    [mostFrequent(stats.fields, "caution")],
    [`${stats.repaired}`],
    [`${stats.warnings}`],
    [stats.successes > 0 && `${bytes(stats.totalResultBytes / stats.successes)} / ${bytes(stats.maxResultBytes)}`],
  ]);
  const headings = [
    "Tool",
    "Calls",
    "Failed",
    "Codes",
    "Fields at fault",
    "Repaired",
    "Warnings",
    "Result, mean / max",
  ];
  const caption = rows.length ? "Every call since the server started, worst tool first." : "There have been no calls.";
  fill(main, h("p", {}, faint(caption)), rows.length > 0 && table(headings, rows));
}

function mostFrequent(counts: Record<string, number> | null, tone: Tone): HTMLElement {
  const top = Object.entries(counts ?? {}).sort(([, a], [, b]) => b - a);
  return box("badges", ...top.slice(0, 6).map(([name, count]) => badge(`${name} × ${count}`, tone)));
}
