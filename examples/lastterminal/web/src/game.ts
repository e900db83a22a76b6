import { configure, type Output, type Result, type Source } from "../webmcp/tools.js";
import { isStandalone } from "./dom.ts";
import { recall, remember } from "./memory.ts";
import { fetchInPage } from "./standalone.ts";
import { countWait, showNews, showTrouble } from "./trouble.ts";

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
const keyHeader = "Last-Terminal-Key";
const otherTabs = new BroadcastChannel("last-terminal");
/** Holds the game's key in a browser that keeps no cookies, and is otherwise empty. */
const headers = new Headers();
let watcher: Watcher | undefined;
let queue: Promise<void> = Promise.resolve();

export let game: Snapshot | undefined;

/** Reaches the game's routes, wherever they run. */
const send = isStandalone ? fetchInPage : (url: string, init: RequestInit) => fetch(url, init);

/** Returns nothing unless the game answered with success. */
export async function request(path: string, method = "GET"): Promise<Response | undefined> {
  const response = await send(path, { method, headers, signal: AbortSignal.timeout(5000) }).catch(() => undefined);
  return response?.ok ? response : undefined;
}

/** The facility that this browser played last, even if that game has expired. */
export function lastFacility(): number | undefined {
  const kept = recall("facility");
  return game?.state.facility ?? (kept === null ? undefined : Number(kept));
}

async function load(): Promise<void> {
  const query = new URLSearchParams({ run: game?.run ?? "", after: `${game?.calls.at(-1)?.number ?? 0}` });
  const response = await request(`/api/snapshot?${query}`);
  const next: Snapshot | null | undefined = await response?.json().catch(() => undefined);
  watcher?.reachable(next !== undefined);
  if (next === null) watcher?.expired();
  if (!next) return;
  remember("facility", `${next.state.facility}`);
  if (!game && ![null, "", next.run].includes(recall("playing"))) {
    showNews("Your last game could not be found, so this is a new one.");
  }
  remember("playing", next.state.recentMoves.length > 0 ? next.run : "");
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

/** Reports whether the server started the facility. It waits its turn, so that no poll asks for a game that has just ended. */
export async function restart(seed: number): Promise<boolean> {
  let response: Response | undefined;
  countWait(1);
  queue = queue.then(async () => {
    response = await request(`/api/restart?seed=${seed}`, "POST");
  });
  await queue;
  countWait(-1);
  if (response) remember("playing", "");
  const key = response?.headers.get(keyHeader);
  if (key) headers.set(keyHeader, key);
  showTrouble(response ? "" : "The game could not be restarted. Try again in a moment.");
  await sync();
  return response !== undefined;
}

/** Polling finds the moves that come from outside the browser, such as an MCP client's. */
export async function watch(given: Watcher): Promise<void> {
  watcher = given;
  configure({ headers: () => headers, fetch: send });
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
