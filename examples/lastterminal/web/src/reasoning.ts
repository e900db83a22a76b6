// The demo agent's mind. It holds no answers: it knows only what the tools return.

import type { Input, Output, Result, ToolName } from "../webmcp/tools.js";
import { clueAfter } from "./clues.ts";

type State = Output<"get_game_state">;

/** Says a thought, then calls a tool. */
export type Act = <Name extends ToolName>(
  thought: string,
  tool: Name,
  input: Input<Name>,
) => Promise<Result<Output<Name>>>;

function need<Data>(result: Result<Data>): Data {
  if (!result.success) throw Error("My last move was refused.");
  return result.data;
}

function found<Thing>(thing: Thing | undefined, what: string): Thing {
  if (thing === undefined) throw Error(`I could not find ${what}.`);
  return thing;
}

async function findAnomaly(act: Act): Promise<{ clue: string; cipher: string }> {
  const room = need(await act("Security first. What was left in there?", "inspect_system", { system: "security" }));
  const leads: string[] = [];
  for (const { id, title } of room.logs) {
    const log = need(await act(`“${title}” may say something about the keypad.`, "read_log", { logId: id }));
    leads.push(...(log.text.match(/CAM-\d+/g) ?? []));
  }
  need(
    await act(`The logs name ${leads.join(" and ")}. To the monitors.`, "inspect_system", { system: "surveillance" }),
  );
  for (const [i, cameraId] of leads.entries()) {
    const thought = i === 0 ? `I will try ${cameraId} first.` : `That was a false lead. ${cameraId}, then.`;
    const { anomaly } = need(await act(thought, "inspect_surveillance", { cameraId }));
    if (anomaly) return anomaly;
  }
  throw Error("None of those cameras shows an anomaly.");
}

async function decode(act: Act, state: State): Promise<{ clue: string; candidates: string[] }> {
  let clue = clueAfter("shows the digits ", state);
  let cipher = clueAfter("Captured cipher: ", state);
  if (!clue || !cipher) ({ clue, cipher } = await findAnomaly(act));
  const known = clueAfter("Override candidates: ", state)?.split(", ");
  if (known) return { clue, candidates: known };
  const thought = `The wall shows ${clue}, and a signal came with it. The decoder should know more.`;
  return { clue, candidates: need(await act(thought, "decode_message", { message: cipher })).candidates };
}

async function unlockSecurity(act: Act, state: State): Promise<string> {
  const { clue, candidates } = await decode(act, state);
  const digits = (code: string): string => [...code].sort().join("");
  const code = found(
    candidates.find((candidate) => digits(candidate) === digits(clue)),
    "a candidate with the camera's digits",
  );
  need(
    await act(`Of ${candidates.join(", ")}, only ${code} is made of the digits on the wall.`, "unlock_security", {
      code,
    }),
  );
  return code;
}

async function restorePower(act: Act, why: string): Promise<void> {
  const { logs, switches = [] } = need(await act(why, "inspect_system", { system: "power" }));
  let procedure: string | undefined;
  for (const { id, title } of logs) {
    const { text } = need(
      await act(`Four switches, 24 orders. I would rather read “${title}” than guess.`, "read_log", { logId: id }),
    );
    if (!/withdrawn/i.test(text)) procedure = text;
  }
  const text = found(procedure, "a procedure that is still in force");
  const ordered = switches.toSorted((a, b) => text.indexOf(a.circuit) - text.indexOf(b.circuit));
  const plan = ordered.map((plate) => `${plate.circuit} (${plate.switch})`).join(", ");
  need(
    await act(`One log was withdrawn. The other says: ${plan}.`, "restore_power", {
      sequence: ordered.map((plate) => plate.switch),
    }),
  );
}

async function readExitRule(act: Act): Promise<string> {
  let opened = await act("Security is down. The archive should know about the door.", "open_archive", {});
  if (!opened.success && opened.error.code === "PREREQUISITE_NOT_MET" && /power/.test(opened.error.message)) {
    await restorePower(act, "Too early, and the error says why: the seal needs power. I will fix that and come back.");
    opened = await act("The lights are on. Back to the archive.", "open_archive", {});
  }
  const query = found(
    need(opened).topics.find((topic) => /exit/.test(topic)),
    "a topic about the exit",
  );
  const { records } = need(await act(`One of the topics is “${query}”.`, "inspect_archive", { query }));
  return found(records[0], "that record").text;
}

/** Goes on from wherever the game stands, and repeats nothing that has been solved. */
export async function solve(act: Act): Promise<void> {
  const state = need(await act("First, where do things stand?", "get_game_state", {}));
  if (state.escaped) return;
  const override = clueAfter("Security override: ", state) ?? (await unlockSecurity(act, state));
  const rule = clueAfter("The exit takes ", state) ?? (await readExitRule(act));
  let code = override;
  if (/backwards/.test(rule)) code = [...override].reverse().join("");
  if (/first digit moved to the end/.test(rule)) code = override.slice(1) + override.slice(0, 1);
  need(
    await act(`The override was ${override}, so by the archive's rule the door wants ${code}.`, "unlock_exit", {
      code,
    }),
  );
}
