import { nextTask, sleep } from "../core/wait.ts";
import { settled } from "../host/registration.ts";
import { unshadowed } from "./unshadowed.ts";

/** htmx gives an element this class while its request is under way. */
const htmxBusy = "htmx-request";

export function busyHtmxElements(): Element[] {
  const busy = document.getElementsByClassName(htmxBusy);
  return busy.length ? [...busy] : [];
}

/**
 * Resolves when the page has caught up with a result: the promises have settled, the elements' htmx requests have
 * ended, a framework has had time to render if one may have been asked to, and the tools match the page again.
 */
export async function redrawn(promises: unknown[], htmxElements: Element[], mayRender: boolean): Promise<void> {
  await Promise.all(promises);
  while (htmxElements.some((element) => unshadowed(element).classList.contains(htmxBusy))) await sleep(5);
  // A framework renders in one task and runs its effects in another.
  for (let task = 0; mayRender && task < 3; task++) await nextTask();
  await settled();
}
