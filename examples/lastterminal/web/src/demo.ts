import { callTool, type Output, type Result } from "../webmcp/tools.js";
import { byId, sleep } from "./dom.ts";
import { game, restart } from "./game.ts";
import { type Act, solve } from "./reasoning.ts";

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
let paused = false;
let pace = 1;

function showControls(): void {
  pause.textContent = paused ? "Resume" : "Pause";
  speed.textContent = `Speed ${pace}×`;
  pause.hidden = speed.hidden = !running;
  stop.textContent = running ? "Take over" : "Close";
}

async function think(signal: AbortSignal): Promise<void> {
  for (let spent = 0; spent < thinkingTime || paused; ) {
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

async function play(): Promise<void> {
  if (running) return;
  running = new AbortController();
  const { signal } = running;
  [paused, pace, bar.hidden] = [false, 1, false];
  showControls();
  if (game?.state.escaped) await restart(game.state.facility);
  const act: Act = async (words, tool, input) => {
    signal.throwIfAborted();
    thought.textContent = words;
    await think(signal);
    return (await callTool(tool, input, "simulator")) as Result<Output<typeof tool>>;
  };
  const last = await solve(act).then(
    () => "We are out. I used the same ten tools as your buttons; the inspector has every call.",
    (error: Error) => `I am stuck, so it is your turn. ${error.message}`,
  );
  if (signal.aborted) return;
  thought.textContent = last;
  running = undefined;
  showControls();
}

export function setUpDemo(): void {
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
