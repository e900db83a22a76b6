// The pages work without this script, and the tools do too. It keeps what is shown up to date.

import type {} from "../webmcp/tools.js";
import { setUpDrafts } from "./drafts.ts";
import { showOrphanedDrafts } from "./notices.ts";
import { accountOf, adopt, checkAccount, refresh, setUpRedrawing } from "./redraw.ts";
import { setUpForms } from "./save.ts";

/** How many milliseconds a colleague's change may take to show. */
const pollInterval = 5000;

function setUpProgress(): void {
  const line = document.getElementById("progress");
  addEventListener("webmcp:progress", ({ detail: { message, done, total } }) => {
    line?.replaceChildren(total ? `${message} ${done} of ${total}` : message);
  });
  addEventListener("webmcp:result", () => line?.replaceChildren());
}

/** A tab that hears of another account, or of none, looks again, and so loses the tools that are no longer its own. */
function watchAccount(): void {
  const otherTabs = new BroadcastChannel("visionboard");
  otherTabs.postMessage(accountOf(document));
  otherTabs.onmessage = ({ data }: MessageEvent<string | undefined>) => {
    if (accountOf(document) && data !== accountOf(document)) checkAccount();
  };
  addEventListener("pageshow", (event) => event.persisted && location.reload());
}

async function poll(): Promise<void> {
  if (!document.hidden) await refresh();
  setTimeout(poll, pollInterval);
}

// The server works out from this which day it is for the person.
// biome-ignore lint/suspicious/noDocumentCookie: cookieStore needs HTTPS.
document.cookie = `zone=${Intl.DateTimeFormat().resolvedOptions().timeZone}; path=/; max-age=31536000; samesite=lax`;

adopt(document);
setUpForms();
setUpDrafts();
showOrphanedDrafts(document);
setUpProgress();
watchAccount();
setUpRedrawing();
setTimeout(poll, pollInterval);
