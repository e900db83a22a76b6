import { stopDemo } from "./demo.ts";
import { byId } from "./dom.ts";
import { game, restart } from "./game.ts";

const dialog = byId<HTMLDialogElement>("again");

function begin(choice: string): void {
  if (!choice) return;
  stopDemo();
  restart(choice === "new" ? 1 + Math.floor(Math.random() * 99_999) : (game?.state.facility ?? 0));
}

export function offerRestart(expired: boolean): void {
  byId("again-title").textContent = expired ? "This game has expired" : "Start again?";
  byId("again-text").textContent = expired
    ? "It sat idle for too long, its cookie is gone, or the server was restarted."
    : "Your progress will be lost. A new facility has other codes, cameras and switches.";
  byId("again-cancel").hidden = expired;
  if (dialog.open) return;
  dialog.returnValue = "";
  dialog.showModal();
}

export function setUpRestart(): void {
  byId("restart").onclick = () => offerRestart(false);
  byId("another").onclick = () => begin("new");
  dialog.onclose = () => begin(dialog.returnValue);
}

/** Another tab may have restarted an expired game. */
export function withdrawRestart(): void {
  dialog.close("");
}
