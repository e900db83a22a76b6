import { type Input, tools } from "../webmcp/tools.js";
import { byId } from "./dom.ts";
import type { Snapshot } from "./game.ts";

type System = Input<"inspect_system">["system"];
type Condition = [look: "locked" | "ready" | "done" | "idle", words: string];

const rooms = [...byId("rooms").querySelectorAll("button")];

export function setUpMap(): void {
  for (const room of rooms) room.onclick = () => tools.inspect_system({ system: room.dataset.system as System });
}

export function drawMap({ state, screen }: Snapshot): void {
  const open = (lock: keyof typeof state.locks): boolean => state.locks[lock] === "open";
  const captured = state.clues.some((clue) => clue.includes("cipher"));
  const unbolted = open("security") && open("power") && open("archive");
  const conditions: Record<System, Condition> = {
    security: open("security") ? ["done", "unlocked"] : ["locked", "locked"],
    surveillance: captured ? ["done", "clue found"] : ["ready", "on battery"],
    decoder: screen.decoding ? ["done", "decoded"] : captured ? ["ready", "has signal"] : ["idle", "no signal"],
    power: open("power") ? ["done", "online"] : ["locked", "offline"],
    archive: open("archive") ? ["done", "open"] : [open("power") ? "ready" : "locked", "sealed"],
    exit: open("exit") ? ["done", "open"] : unbolted ? ["ready", "needs code"] : ["locked", "bolted"],
  };
  for (const room of rooms) {
    const [look, words] = conditions[room.dataset.system as System];
    room.dataset.state = look;
    room.ariaCurrent = `${room.dataset.system === state.activeView}`;
    room.querySelector("span")?.replaceChildren(words);
  }
}
