import { byId, fill, make } from "./dom.ts";
import type { Snapshot } from "./game.ts";

const names: Record<string, string> = { human: "You", agent: "The agent", simulator: "The demo" };

function duration(seconds: number): string {
  const minutes = Math.floor(seconds / 60);
  if (minutes >= 60) return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  return `${minutes}:${`${seconds % 60}`.padStart(2, "0")}`;
}

export function drawExit({ state, screen: { ending } }: Snapshot): void {
  fill(byId("bolts"), state.locks, (locks) =>
    (["security", "power", "archive"] as const).map((bolt) =>
      make("li", { className: locks[bolt] === "open" ? "good" : "bad" }, `${bolt} ${locks[bolt]}`),
    ),
  );
  byId("door").dataset.open = `${!!ending}`;
  byId("exit-keypad").hidden = !!ending;
  byId("ending").hidden = !ending;
  if (!ending) return;
  byId("ending-title").textContent = `Escaped in ${duration(ending.seconds)}`;
  byId("epilogue").textContent = ending.epilogue;
  fill(byId("milestones"), ending.milestones, (deeds) =>
    deeds.map(({ by, what }) => make("li", {}, make("b", { className: by }, names[by] ?? by), ` ${what}`)),
  );
  const moves = Object.entries(ending.moves).map(([by, count]) => `${names[by]?.toLowerCase()} ${count}`);
  byId("moves").textContent = `Moves: ${moves.join(", ")}.`;
}
