import { callTool, type Output, type Result } from "../webmcp/tools.js";
import { byId, sleep } from "./dom.ts";
import { mayErase } from "./erase.ts";
import { type Call, game, restart, sync } from "./game.ts";
import { type Act, solve } from "./reasoning.ts";
import { isUnanswered, reachable } from "./trouble.ts";

const thinkingTime = 5100;
const speeds = [1, 4, 16];
const [bar, thought, start, pause, speed, stop] = [
  byId("demo"),
  byId("demo-thought"),
  byId("demo-start"),
  byId("demo-pause"),
  byId("demo-speed"),
  byId("demo-stop"),
];
let running: AbortController | undefined;
let currentRun: string | undefined;
let paused = false;
let pace = 1;

function showControls(): void {
  pause.textContent = paused ? "Resume" : "Pause";
  speed.textContent = `Speed ${pace}×`;
  pause.hidden = speed.hidden = !running;
  stop.textContent = running ? "Take over" : "Close";
}

/** Thrown when someone else has changed the game, so that the demo's plan is out of date. */
class Overtaken extends Error {}

/** Changes when the game is restarted, a lock opens or a clue is found. */
function progress(): string {
  return JSON.stringify([game?.run, game?.state.locks, game?.state.clues]);
}

/** Waits, unless the plan goes out of date. */
async function think(signal: AbortSignal, planned: string): Promise<void> {
  for (let spent = 0; (spent < thinkingTime || paused) && progress() === planned; ) {
    const before = performance.now();
    await sleep(40);
    signal.throwIfAborted();
    if (!paused) spent += (performance.now() - before) * pace;
  }
}

export function stopDemo(): void {
  const hadFocus = bar.contains(document.activeElement);
  running?.abort();
  running = undefined;
  bar.hidden = true;
  if (hadFocus) start.focus();
}

/** What the demo does and says is about one game, so it ends with that game, whichever tab has replaced it. */
export function stopDemoOfAnotherGame(run: string): void {
  if (currentRun && currentRun !== run) stopDemo();
  currentRun = run;
}

async function waitForGame(signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  thought.textContent = "I cannot reach the game. I will go on when it is back.";
  do {
    await sleep(500);
    signal.throwIfAborted();
  } while (!reachable);
}

/** These tools show the same each time in one game. */
const looks = ["inspect_system", "read_log", "inspect_surveillance"];

/** Returns what any player has seen by the same look, so that the demo need not repeat it. */
function earlierLook(tool: string, input: unknown): Result<unknown> | undefined {
  const isSame = (call: Call): boolean => call.tool === tool && JSON.stringify(call.input) === JSON.stringify(input);
  return looks.includes(tool) ? game?.calls.find((call) => isSame(call) && call.result.success)?.result : undefined;
}

/** Plays from wherever the game stands, and returns the demo's last words. */
async function playOn(signal: AbortSignal): Promise<string> {
  const act: Act = async (words, tool, input) => {
    signal.throwIfAborted();
    const known = earlierLook(tool, input);
    if (known) return known as Result<Output<typeof tool>>;
    const planned = progress();
    thought.textContent = words;
    await think(signal, planned);
    await sync();
    signal.throwIfAborted();
    if (progress() !== planned) throw new Overtaken();
    const result = (await callTool(tool, input, "simulator")) as Result<Output<typeof tool>>;
    if (!result.success && isUnanswered(result.error)) {
      await waitForGame(signal);
      throw new Overtaken(); // the move may have been made
    }
    if (result.success || !result.error.retryAfterSeconds || signal.aborted) return result;
    thought.textContent = `It wants me to wait ${result.error.retryAfterSeconds} s, so I will.`;
    await sleep(result.error.retryAfterSeconds * 1000);
    if (progress() !== planned) throw new Overtaken();
    return act(words, tool, input);
  };
  try {
    await solve(act);
    return "We are out. I use the same ten tools as your buttons; the inspector has every call.";
  } catch (error) {
    if (error instanceof Overtaken) return game?.state.escaped ? "We are out, and I had help." : playOn(signal);
    return `I am stuck, so it is your turn. ${(error as Error).message}`;
  }
}

async function play(): Promise<void> {
  if (running) return;
  if (game?.state.escaped && !((await mayErase("Watch the demo")) && (await restart(game.state.facility)))) return;
  running = new AbortController();
  const { signal } = running;
  [paused, pace, bar.hidden] = [false, 1, false];
  showControls();
  const last = await playOn(signal);
  if (signal.aborted) return;
  thought.textContent = last;
  running = undefined;
  if (pause === document.activeElement || speed === document.activeElement) stop.focus(); // those are about to go
  showControls();
}

export function setUpDemo(): void {
  // On a narrow screen the bar stays in view, and what is scrolled to must stop short of it.
  new ResizeObserver(() =>
    document.documentElement.style.setProperty("--demo-height", `${bar.offsetHeight}px`),
  ).observe(bar);
  start.onclick = play;
  stop.onclick = stopDemo;
  pause.onclick = () => {
    paused = !paused;
    showControls();
  };
  speed.onclick = () => {
    pace = speeds[speeds.indexOf(pace) + 1] ?? 1;
    showControls();
  };
}
