import { tools } from "../webmcp/tools.js";
import { drawArchive, query } from "./archive.ts";
import { drawCameras } from "./cameras.ts";
import { clueAfter } from "./clues.ts";
import { cipher, drawDecoder } from "./decoder.ts";
import { beat, byId, fill, make } from "./dom.ts";
import { drawExit } from "./exit.ts";
import { argument, type Call, type Snapshot } from "./game.ts";
import { keypad } from "./keypad.ts";
import { drawLogs } from "./logs.ts";
import { drawMap } from "./map.ts";
import { drawPower, mimeSwitches, resetSwitches } from "./power.ts";
import { buzz, chime, click, powerUp } from "./sound.ts";

const security = keypad("security", (code) => isWhole(code) && tools.unlock_security({ code }));
const exit = keypad("exit", (code) => isWhole(code) && tools.unlock_exit({ code }));
let shown: Snapshot | undefined;

export function notify(text: string, className: string): void {
  Object.assign(byId("notice"), { textContent: text, className });
}

function isWhole(code: string): boolean {
  const hasFourDigits = /^\d{4}$/.test(code);
  if (!hasFourDigits) notify("The code has four digits.", "bad");
  return hasFourDigits;
}

async function typeInto(field: HTMLInputElement, text: unknown): Promise<void> {
  const whole = `${text ?? ""}`;
  for (let part = 1; part <= 8; part++) {
    field.value = whole.slice(0, Math.ceil((whole.length * part) / 8));
    click();
    await beat(45);
  }
}

/** Acts out a move that was not made with this page's own controls. */
const mimes: Record<string, (call: Call) => Promise<void>> = {
  unlock_security: (call) => security.mime(argument(call, "code")),
  unlock_exit: (call) => exit.mime(argument(call, "code")),
  restore_power: (call) => mimeSwitches(argument(call, "sequence")),
  decode_message: (call) => typeInto(cipher, argument(call, "message")),
  inspect_archive: (call) => typeInto(query, argument(call, "query")),
};

function draw(game: Snapshot): void {
  const { state, screen } = game;
  const focused = document.activeElement;
  byId("facility").textContent = state.facility ? `Facility ${state.facility}` : "Classic room";
  byId("room").hidden = !screen.room;
  byId("room-name").textContent = screen.room?.system ?? "Room";
  byId("room-description").textContent = screen.room?.description ?? "";
  byId("hint").textContent = state.next;
  for (const view of document.querySelectorAll<HTMLElement>("[data-view]")) {
    view.hidden = view.dataset.view !== state.activeView;
  }
  fill(byId("clues"), state.clues, (clues) => clues.map((clue) => make("li", {}, clue)));
  for (const part of [drawMap, drawLogs, drawCameras, drawDecoder, drawPower, drawArchive, drawExit]) part(game);
  // A keyboard's place must not vanish with the control that it was on.
  if (focused && !focused.checkVisibility()) byId(screen.room ? "room-name" : "begin").focus({ preventScroll: true });
}

function resetControls({ state }: Snapshot, tool?: string): void {
  if (!tool || tool === "unlock_security") security.reset(clueAfter("Security override: ", state));
  if (!tool || tool === "unlock_exit") exit.reset();
  if (!tool || (tool === "restore_power" && state.locks.power === "locked")) resetSwitches();
}

function sound(call: Call, before: Snapshot, after: Snapshot): void {
  const progress = ({ state }: Snapshot): string => JSON.stringify([state.locks, state.clues]);
  if (!call.result.success) buzz();
  else if (before.state.locks.power !== after.state.locks.power) powerUp();
  else if (progress(before) !== progress(after)) chime();
  else click();
}

/** Shows the game, and how its latest move came about. */
export async function show(game: Snapshot, fresh: Call[]): Promise<void> {
  const before = shown;
  const move = fresh.findLast((call) => call.tool !== "get_game_state");
  shown = game;
  if (before?.run !== game.run) {
    for (const field of byId("stage").querySelectorAll("input")) field.value = "";
    notify(game.state.recentMoves.at(-1)?.what ?? "", "dim");
    resetControls(game);
  }
  if (!before || !move) return draw(game);

  if (move.source !== "human" && Object.hasOwn(mimes, move.tool)) {
    // The new room, as it was before the move.
    const state = { ...before.state, activeView: game.state.activeView };
    draw({ ...before, state, screen: { ...before.screen, room: game.screen.room, log: null } });
    notify(`The ${move.source === "agent" ? "agent" : "demo"} is at the controls…`, move.source);
    await mimes[move.tool]?.(move);
  }
  draw(game);
  for (const call of fresh) resetControls(game, call.tool);
  const { result } = move;
  if (result.success) notify(result.data.summary, move.source);
  else notify(result.error.code === "RATE_LIMITED" ? "refused: too many tries" : result.error.message, "bad");
  sound(move, before, game);
  const showsFeed = move.tool === "inspect_surveillance" && result.success;
  if (showsFeed) byId("feed-picture").scrollIntoView({ block: "nearest" });
  byId(game.screen.log ? "log" : "notice").scrollIntoView({ block: "nearest" });
}
