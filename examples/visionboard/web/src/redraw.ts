import { Idiomorph } from "idiomorph";
import { hasEdits, mustStay } from "./typing.ts";

/** Counts the fetches and draws begun, so that a slow fetch cannot undo a later one. */
let latest = 0;

export function accountOf(page: Document): string | undefined {
  return page.body.dataset.account;
}

export async function pageOf(response: Response): Promise<Document> {
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

/** Takes a page's own address, and makes its dialog modal, which markup cannot. */
export function adopt(page: Document): void {
  const address = page.querySelector("link[rel=canonical]")?.getAttribute("href");
  if (address) history.replaceState(null, "", address + location.hash);
  const dialog = document.querySelector<HTMLDialogElement>("main dialog[open]:not(:modal)");
  if (!dialog) return;
  dialog.removeAttribute("open");
  dialog.showModal();
  // Neither a slip onto Escape nor an agent's open_view discards typing. The Close button still does.
  dialog.oncancel = (event) => {
    if (hasEdits(dialog)) event.preventDefault();
  };
  dialog.onclose = () => {
    history.replaceState(null, "", location.pathname);
    dialog.remove();
    refresh();
  };
}

/** Makes the page look like a fresh copy of itself. The focus, and whatever is typed or unfolded, stay. */
export function draw(page: Document): void {
  latest++;
  const [shown, fresh] = [document.querySelector("[data-live]"), page.querySelector("[data-live]")];
  if (!shown || !fresh) return;
  Idiomorph.morph(shown, fresh, {
    callbacks: {
      beforeNodeMorphed: (node) => !mustStay(node),
      beforeAttributeUpdated: (name) => name !== "open",
    },
  });
  adopt(page);
}

/** Draws the page afresh. If the server does not give it, what is shown stays. */
export async function refresh(): Promise<void> {
  const mine = ++latest;
  const response = await fetch(location.href).catch(() => undefined);
  const page = response && (await pageOf(response).catch(() => undefined));
  if (!response || !page || mine !== latest) return;
  if (accountOf(page) === accountOf(document)) {
    // What was open may have been deleted. Its dialog goes, unless something is typed in it.
    if (!response.ok && hasEdits(document.querySelector("main dialog") ?? document.head)) return;
    draw(page);
    // The notice of that shows until the next redraw, which no longer asks for it.
    if (response.status === 404) history.replaceState(null, "", location.pathname);
  } else if (response.ok && (accountOf(page) || !hasEdits(document))) {
    location.reload(); // Once signed out, a form keeps its typing: sending it leads through the sign-in page.
  }
}
