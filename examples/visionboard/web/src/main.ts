// The pages work without this script, and the tools do too. It keeps what is shown up to date.

import type {} from "../webmcp/tools.js";

const account = (page: Document): string | undefined => page.body.dataset.account;
const otherTabs = new BroadcastChannel("visionboard");
let latest = 0;

/** Redraws the regions marked data-live, which leaves a half-written form as it is. */
async function refresh(): Promise<void> {
  const mine = ++latest;
  const page = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
  if (mine !== latest) return;
  if (account(page) !== account(document)) return location.reload();
  for (const region of document.querySelectorAll("[data-live]")) {
    const fresh = page.getElementById(region.id);
    if (fresh && !fresh.isEqualNode(region)) region.replaceWith(fresh);
  }
}

document.addEventListener("webmcp:write", (event) => {
  event.detail.waitUntil(refresh());
  otherTabs.postMessage("written");
});

// A tab that hears of a write redraws. One that hears of another account, or none, reloads and so loses its tools.
otherTabs.postMessage(account(document));
otherTabs.onmessage = ({ data }: MessageEvent<string | undefined>) => {
  if (account(document) && data !== account(document)) refresh();
};
addEventListener("pageshow", (event) => event.persisted && location.reload());

// A refused form leaves its own address in the bar, which could not be fetched again.
const canonical = document.querySelector<HTMLLinkElement>("link[rel=canonical]");
if (canonical) history.replaceState(null, "", canonical.href);

const dialog = document.querySelector("dialog");
if (dialog) {
  dialog.removeAttribute("open");
  dialog.showModal();
  dialog.onclose = () => history.replaceState(null, "", location.pathname);
}
