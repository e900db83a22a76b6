import type { Output, Result, Source } from "../webmcp/tools.js";

export interface Call {
  number: number;
  time: string;
  tool: string;
  source: Source;
  input: unknown;
  result: Result<{ summary: string }>;
  milliseconds: number;
}

/** The server's account of the game, which is all that the page draws. */
export interface Snapshot {
  run: string;
  state: Output<"get_game_state">;
  screen: {
    room: Output<"inspect_system"> | null;
    log: Output<"read_log"> | null;
    feed: Output<"inspect_surveillance"> | null;
    decoding: Output<"decode_message"> | null;
    index: Output<"open_archive"> | null;
    search: Output<"inspect_archive"> | null;
    ending: Output<"unlock_exit"> | null;
  };
  calls: Call[];
  mcp: string;
}

export interface Watcher {
  /** Gets the calls that have just been made: none when a game is first loaded. */
  changed(game: Snapshot, fresh: Call[]): Promise<void>;
  expired(): void;
  reachable(is: boolean): void;
}

const keptCalls = 200;
const otherTabs = new BroadcastChannel("last-terminal");
let watcher: Watcher | undefined;
let queue: Promise<void> = Promise.resolve();

export let game: Snapshot | undefined;

async function load(): Promise<void> {
  const query = new URLSearchParams({ run: game?.run ?? "", after: `${game?.calls.at(-1)?.number ?? 0}` });
  const next: Snapshot | null | undefined = await fetch(`/api/snapshot?${query}`, { signal: AbortSignal.timeout(5000) })
    .then((response) => response.json())
    .catch(() => undefined);
  watcher?.reachable(next !== undefined);
  if (next === null) watcher?.expired();
  if (!next) return;
  const earlier = next.run === game?.run ? game.calls : undefined;
  if (earlier && next.calls.length === 0) return;
  game = { ...next, calls: [...(earlier ?? []), ...next.calls].slice(-keptCalls) };
  await watcher?.changed(game, earlier ? next.calls : []);
}

function refresh(): Promise<void> {
  queue = queue.then(load).catch(reportError);
  return queue;
}

/** Resolves once this tab shows the latest, and tells the others to catch up. */
export function sync(): Promise<void> {
  otherTabs.postMessage(null);
  return refresh();
}

export async function restart(seed: number): Promise<void> {
  await fetch(`/api/restart?seed=${seed}`, { method: "POST" }).catch(() => watcher?.reachable(false));
  await sync();
}

/** Polling finds the moves that come from outside the browser, such as an MCP client's. */
export async function watch(given: Watcher): Promise<void> {
  watcher = given;
  otherTabs.onmessage = refresh;
  await sync();
  const poll = async (): Promise<void> => {
    if (!document.hidden) await refresh();
    setTimeout(poll, 1500);
  };
  setTimeout(poll, 1500);
}

/** A field of a call's input, which may be anything at all. */
export function argument(call: Call, name: string): unknown {
  return (call.input as Record<string, unknown> | null)?.[name];
}
