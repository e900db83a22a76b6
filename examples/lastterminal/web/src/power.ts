import { type Input, tools } from "../webmcp/tools.js";
import { beat, button, byId, fill, make } from "./dom.ts";
import type { Snapshot } from "./game.ts";
import { clunk } from "./sound.ts";

type Switch = Input<"restore_power">["sequence"][number];

const panel = byId("switches");
const reset = byId("switches-reset");
let thrown: Switch[] = [];
let powered = false;

function show(): void {
  for (const lever of panel.querySelectorAll("button")) {
    const place = thrown.indexOf(lever.value as Switch);
    lever.ariaPressed = `${powered || place >= 0}`;
    lever.querySelector("small")?.replaceChildren(["first", "second", "third", "fourth"][place] ?? "");
  }
}

export function resetSwitches(): void {
  thrown = [];
  show();
}

async function toggle(name: Switch): Promise<void> {
  if (powered || thrown.length === 4) return;
  thrown = thrown.includes(name) ? thrown.filter((other) => other !== name) : [...thrown, name];
  clunk();
  show();
  if (thrown.length === 4 && !(await tools.restore_power({ sequence: thrown })).success) resetSwitches();
}

/** Throws the switches that someone else threw. */
export async function mimeSwitches(sequence: unknown): Promise<void> {
  if (powered) return; // They no longer move, and show the order that worked.
  resetSwitches();
  for (const name of Array.isArray(sequence) ? sequence.slice(0, 4) : []) {
    thrown.push(name);
    clunk();
    show();
    await beat(190);
  }
}

export function drawPower({ state, screen }: Snapshot): void {
  powered = state.locks.power === "open";
  document.body.dataset.powered = `${powered}`;
  reset.hidden = powered;
  reset.onclick = resetSwitches;
  if (!screen.room?.switches) return;
  fill(panel, screen.room.switches, (plates) =>
    plates.map(({ switch: name, circuit }) => {
      const parts = [make("b", {}, name), make("i", { className: "lever" }), circuit, make("small", {})];
      return Object.assign(
        button(() => toggle(name), ...parts),
        { value: name },
      );
    }),
  );
  show();
}
