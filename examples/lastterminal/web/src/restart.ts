import { stopDemo } from "./demo.ts";
import { byId, isStandalone, sleep } from "./dom.ts";
import { mayErase } from "./erase.ts";
import { game, lastFacility, request, restart, sync } from "./game.ts";
import { showNews } from "./trouble.ts";

const dialog = byId<HTMLDialogElement>("again");
let startedUnasked = false;

function begin(choice: string): void {
  if (!choice) return;
  stopDemo();
  restart(choice === "new" ? 1 + Math.floor(Math.random() * 99_999) : (lastFacility() ?? 0));
}

function offerRestart(expired: boolean): void {
  byId("again-title").textContent = expired ? "This game has expired" : "Start again?";
  byId("again-text").textContent = expired
    ? "It sat idle for too long, its cookie is gone, or the server was restarted."
    : "Your progress will be lost. A new facility has other codes, cameras and switches.";
  byId("again-cancel").hidden = expired;
  if (dialog.open) return;
  dialog.returnValue = "";
  dialog.showModal();
}

/** The server has no game for this page. A visitor who never had one, as where cookies are blocked, simply gets one. */
export function replaceMissingGame(): void {
  stopDemo();
  if (lastFacility() === undefined && !startedUnasked) {
    startedUnasked = true;
    restart(0);
  } else {
    offerRestart(true);
  }
}

/** Reports whether the link's facility would erase a game. If not, the game has started it. */
async function followLink(seed: string): Promise<boolean> {
  for (;;) {
    const hasLoaded = game !== undefined;
    const answer = await request(`/api/link?${new URLSearchParams({ seed })}`, "POST");
    if (answer) return (await answer.json()).erases;
    if (hasLoaded) {
      showNews("The facility in that link could not be opened.");
      return false;
    }
    await sleep(500);
  }
}

/** A server leaves a seed in the address only if starting there would erase a game. With none, the page asks the game. */
async function offerLinkedFacility(): Promise<void> {
  const seed = new URLSearchParams(location.search).get("seed");
  if (seed === null) return;
  const erases = !isStandalone || (await followLink(seed));
  history.replaceState(null, "", location.pathname); // only now, so that a reload while the game loads keeps the link
  if (!erases) await sync();
  else if (await mayErase(`Start facility ${Number(seed)}`)) await restart(Number(seed));
}

export function setUpRestart(): void {
  byId("restart").onclick = () => offerRestart(false);
  byId("another").onclick = () => begin("new");
  dialog.onclose = () => begin(dialog.returnValue);
  offerLinkedFacility();
}

/** Another tab may have restarted an expired game. */
export function withdrawRestart(): void {
  dialog.close("");
}
