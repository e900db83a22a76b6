import { byId } from "./dom.ts";

/** Asks the person whether an action may erase their game. */
export function mayErase(action: string): Promise<boolean> {
  const dialog = byId<HTMLDialogElement>("erase");
  byId("erase-agree").textContent = action;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((answer) => {
    dialog.onclose = () => answer(dialog.returnValue === "erase");
  });
}
