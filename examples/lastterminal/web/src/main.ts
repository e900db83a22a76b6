import { status, subscribe, tools } from "../webmcp/tools.js";
import { setUpArchive } from "./archive.ts";
import { setUpDecoder } from "./decoder.ts";
import { setUpDemo, stopDemoOfAnotherGame } from "./demo.ts";
import { byId } from "./dom.ts";
import { addToFeed, clearFeed } from "./feed.ts";
import { sync, watch } from "./game.ts";
import { clearAnswers, drawInspector, drawTools, setUpInspector } from "./inspector.ts";
import { setUpMap } from "./map.ts";
import { replaceMissingGame, setUpRestart, withdrawRestart } from "./restart.ts";
import { setUpSound } from "./sound.ts";
import { notify, show } from "./stage.ts";
import { countWait, explainTrouble, showReachable, showTrouble } from "./trouble.ts";

async function showStatus(): Promise<void> {
  const { tools: offered, cause, message } = await status();
  let text = `WebMCP is on: an agent in this browser has ${offered.length} tools. Ask it to help you escape.`;
  if (cause) text = `WebMCP is off: ${message}`;
  if (cause === "unsupported") {
    text = "WebMCP is off. To play with an agent, start Chrome with --enable-features=WebMCP. The demo needs nothing.";
  }
  const line = byId("status");
  line.dataset.online = `${!cause}`;
  if (line.textContent !== text) line.textContent = text;
}

for (const setUp of [setUpSound, setUpMap, setUpDecoder, setUpArchive, setUpInspector, setUpDemo, setUpRestart])
  setUp();
byId("begin").onclick = () => tools.inspect_system({ system: "security" });

// Whoever made a call, its result is held until the page shows it.
subscribe((event) => {
  countWait(event.phase === "call" ? 1 : -1);
  if (event.phase !== "result") return;
  const { result } = event;
  if (result.success) showTrouble("");
  else if (!explainTrouble(result.error)) notify(result.error.message, "bad");
  return sync();
});

watch({
  async changed(game, fresh) {
    if (fresh.length === 0) {
      stopDemoOfAnotherGame(game.run);
      withdrawRestart();
      clearFeed();
      clearAnswers();
    }
    addToFeed(fresh.length > 0 ? fresh : game.calls);
    drawInspector();
    await show(game, fresh);
  },
  expired: replaceMissingGame,
  reachable(is) {
    showReachable(is);
    showStatus();
    if (is) drawTools();
  },
});
