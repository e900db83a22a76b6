// Tells the person of work that was not saved, when its form is no longer on the page.

import type { Draft } from "./drafts.ts";
import { draftKeys } from "./storage.ts";

function show(id: string, message: string, typed: string[], label: string, act: () => void): void {
  if (document.getElementById(id)) return;
  const notice = Object.assign(document.createElement("div"), { id, className: "problem stack" });
  const onclick = (): void => {
    notice.remove();
    act();
  };
  const quotes = typed.map((text) =>
    Object.assign(document.createElement("p"), { className: "prose", textContent: text }),
  );
  notice.append(message, ...quotes, Object.assign(document.createElement("button"), { textContent: label, onclick }));
  document.getElementById("notices")?.append(notice);
}

/** The form's dialog was closed while it was being sent. Its draft is kept. */
export function showUnsaved(form: HTMLFormElement, reason: string): void {
  const title = form.closest("dialog")?.querySelector("h2")?.textContent;
  const reopen = (): void => location.assign(location.pathname + new URL(form.action).search);
  show(`unsaved ${form.action}`, `Your change to “${title}” failed. ${reason}`, [], "Open it again", reopen);
}

/** Shows each draft whose record the page no longer lists, until the person discards it. */
export function showOrphanedDrafts(page: Document): void {
  try {
    for (const key of draftKeys(`${location.pathname} `)) {
      const [, dialog, id] = / (open-(\d+))(#.*)?$/.exec(key) ?? [];
      if (!dialog || document.getElementById(dialog) || page.querySelector(`main [id$="-${id}"]`)) continue;
      const { values }: Draft = JSON.parse(localStorage.getItem(key) ?? "");
      const typed = Object.entries(values).flatMap(([control, value]) => (/(-was|Id)$/.test(control) ? [] : value));
      const discard = (): void => localStorage.removeItem(key);
      show(key, "You typed this in something that has since been deleted:", typed, "Discard it", discard);
    }
  } catch {
    // The storage is blocked or damaged, so there is no draft to show.
  }
}
