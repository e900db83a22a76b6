import type { Result } from "../core/contract.ts";
import { pageOnly, withNote } from "../core/result.ts";
import { nextTask, sleep } from "../core/wait.ts";
import { expectToolChange } from "../host/modelcontext.ts";
import { toolList } from "../host/registration.ts";
import { awaitedTools, resultsDelivered } from "./awaited.ts";
import { beginLeaving, noteLoading } from "./leaving.ts";
import { workAtRisk } from "./unsaved.ts";

/** For how many milliseconds agents are asked to wait for the next page. A download would never bring one. */
const waitForPage = 3000;
/** For how many milliseconds the agent's other calls may run on. After that the page stays, to answer them. */
const waitForOtherCalls = 20_000;

/** Goes where a handler has said, if that is a page. The person's own call goes there whatever they have typed for it. */
export function followLocation(result: Result, isPersons = false): Result {
  const address = pageOnly.get(result)?.location;
  const target = result.success && result.location && webURL(address ?? result.location, location.href);
  return target ? visitAfter(result, target, isPersons) : result;
}

/** Goes to another page once the agent has its results, and returns this result with a note of what will happen. */
export function visitAfter(result: Result, target: URL, isPersons = false): Result {
  const wouldErase = () => !isPersons && workAtRisk().length > 0;
  if (wouldErase()) {
    return withNote(result, "The next page was not loaded, since that would erase what the person has typed.");
  }
  expectToolChange(sleep(waitForPage));
  visit(target, wouldErase);
  if (awaitedTools().length && toolList().running.size > 1) {
    return withNote(
      result,
      "The next page will load if your other calls end soon and the person has not begun to type.",
    );
  }
  return withNote({ ...result, loading: true }, "The browser is going to another address. List the tools again.");
}

async function visit(target: URL, wouldErase: () => boolean): Promise<void> {
  const endLeaving = beginLeaving();
  await nextTask();
  await resultsDelivered(waitForOtherCalls);
  endLeaving();
  if (awaitedTools().length || wouldErase()) return;
  const fragmentOnly = target.hash && target.href.split("#")[0] === location.href.split("#")[0];
  location.assign(target);
  if (fragmentOnly) location.reload();
  noteLoading();
}

/** Resolves an address, and returns nothing unless it is HTTP or HTTPS. A javascript: URL must never be followed. */
export function webURL(address: string, base: string | URL): URL | undefined {
  const url = URL.canParse(address, base) ? new URL(address, base) : undefined;
  return url && /^https?:$/.test(url.protocol) ? url : undefined;
}
