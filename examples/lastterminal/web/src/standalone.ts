// In the static site there is no server: the game's Go runs here, as WebAssembly. main_js.go is the other half.

import { byId, engineTag } from "./dom.ts";
import { withStoredGame } from "./storage.ts";
import { showNews } from "./trouble.ts";

/** From Go's wasm_exec.js. */
declare class Go {
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
}

declare function serveGame(
  request: { method: string; url: string; headers: [string, string][]; body: string },
  stored: string,
): { response: Response; saved: string; damaged: boolean };

const bar = byId<HTMLProgressElement>("loaded");
let started: Promise<void> | undefined;
let imports = 0;
let wastedDownloads = 0;

/** A browser remembers that an import has failed, so each try has an address of its own. */
function loadGoRuntime(): Promise<unknown> {
  return import(new URL(`static/wasm_exec.js?try=${imports++}`, document.baseURI).href);
}

/** The game is large, so each download that comes to nothing doubles the wait before the next. */
function allowRetry(): void {
  const seconds = bar.value > 0 ? Math.min(2 ** wastedDownloads++, 300) : 0;
  setTimeout(() => {
    started = undefined;
  }, seconds * 1000);
}

/** The file is gzipped and unpacked here, so that its host needs to know nothing of it. */
async function start(): Promise<void> {
  [bar.value, bar.max, byId("loading").hidden] = [0, Number(engineTag?.dataset.bytes), false];
  if (typeof Go === "undefined") await loadGoRuntime();
  const counter = new TransformStream({
    transform(chunk, out) {
      bar.value += chunk.length;
      out.enqueue(chunk);
    },
  });
  const { body } = await fetch(engineTag?.content ?? "");
  const code = body?.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
  const go = new Go();
  const typed = new Response(code, { headers: { "Content-Type": "application/wasm" } });
  const { instance } = await WebAssembly.instantiateStreaming(typed, go.importObject);
  // Should the program ever end, the next request starts it again, with the stored game.
  go.run(instance).finally(() => {
    started = undefined;
  });
  byId("loading").hidden = true;
}

/** Answers a request from inside the page. One that comes early waits for the game to load. */
export async function fetchInPage(url: string, init: RequestInit): Promise<Response> {
  if (!started) {
    started = start();
    started.catch(allowRetry);
  }
  try {
    await started;
  } catch {
    const error = { code: "UNAVAILABLE", message: "The game could not be loaded, so nothing was done. Try again." };
    return Response.json({ success: false, error }, { status: 503 });
  }
  const body = await new Response(init.body).text();
  const request = { method: init.method ?? "GET", url, headers: [...new Headers(init.headers)], body };
  const { response, damaged } = await withStoredGame((stored) => serveGame(request, stored));
  if (damaged) showNews("Your saved game was damaged, so this is a new one.");
  return response;
}
