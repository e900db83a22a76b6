// The bundle redraws the page after a write. This adds what only the app knows: its accounts, addresses and dialogs.

import { hasEdits, keepInStep } from "./drafts.ts";
import { showOrphanedDrafts } from "./notices.ts";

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
  dialog.onclose = () => {
    history.replaceState(null, "", location.pathname);
    dialog.remove();
    refresh();
  };
}

/** The bundle's address depends on the workspace, so it is not imported. A page with no workspace has none. */
export async function refresh(page?: Document): Promise<void> {
  await (window.__webmcp as { refresh?: typeof refresh } | undefined)?.refresh?.(page);
}

/** Makes the page look like a fresh copy of itself. */
export function draw(page: Document): void {
  keepInStep(page);
  refresh(page);
  adopt(page);
  showOrphanedDrafts(page);
}

/** Once signed out, a form keeps its typing: sending it leads through the sign-in page. */
function followAccount(page: Document): void {
  const isSame = accountOf(page) === accountOf(document);
  if (!isSame && (accountOf(page) || !hasEdits(document))) location.reload();
  else document.body.classList.toggle("signed-out", !isSame);
}

/** Looks at who is signed in now, also in a page that has nothing to redraw. */
export async function checkAccount(): Promise<void> {
  const response = await fetch(location.href).catch(() => undefined);
  if (response?.ok) followAccount(await pageOf(response));
}

/** Tells the person, beside each of their drafts, that its record has gone. */
function sayDeleted(dialog: Element): void {
  const message =
    "This has been deleted, so what you have typed cannot be saved. Copy what you need before you close it.";
  for (const form of [...dialog.querySelectorAll("form")].filter(hasEdits)) {
    const problem = form.querySelector(".problem");
    if (!problem || problem.textContent === message) continue;
    problem.replaceChildren(message);
    problem.scrollIntoView({ block: "nearest" });
  }
}

export function setUpRedrawing(): void {
  addEventListener("webmcp:refresh", (event) => {
    event.preventDefault();
    const { page, status } = event.detail;
    if (status === 200) followAccount(page);
    if (accountOf(page) !== accountOf(document)) return;
    // What was open may have been deleted. Its dialog goes, unless something is typed in it.
    const dialog = document.querySelector("main dialog");
    if (status !== 200 && dialog && hasEdits(dialog)) {
      if (status === 404) sayDeleted(dialog);
      return;
    }
    draw(page);
    // The notice of that shows until the next redraw, which no longer asks for it.
    if (status === 404) history.replaceState(null, "", location.pathname);
  });
}
