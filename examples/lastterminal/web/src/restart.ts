import { stopDemo } from "./demo.ts";
import { byId, isStandalone } from "./dom.ts";
import { mayErase } from "./erase.ts";
import { lastFacility, request, restart, sync } from "./game.ts";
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

/** A server leaves a seed in the address only if starting there would erase a game. With none, the page asks the game. */
async function offerLinkedFacility(): Promise<void> {
  const seed = new URLSearchParams(location.search).get("seed");
  if (seed === null) return;
  history.replaceState(null, "", location.pathname);
  if (isStandalone) {
    const answer = await request(`/api/link?${new URLSearchParams({ seed })}`, "POST");
    if (!answer) return showNews("The facility in that link could not be opened.");
    if (!(await answer.json()).erases) return sync();
  }
  if (await mayErase(`Start facility ${Number(seed)}`)) await restart(Number(seed));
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
