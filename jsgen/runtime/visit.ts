import { awaitedTools, resultsDelivered } from "./awaited.ts";
import type { Result } from "./contract.ts";
import { expectToolChange } from "./host.ts";
import { beginLeaving, noteLoading } from "./leaving.ts";
import { pageOnly, withNote } from "./result.ts";
import { state } from "./state.ts";
import { hasUnsentTyping } from "./typing.ts";
import { nextTask, sleep } from "./wait.ts";

/** For how many milliseconds agents are asked to wait for the next page. A download would never bring one. */
const waitForPage = 3000;
/** For how many milliseconds the agent's other calls may run on. After that the page stays, to answer them. */
const waitForOtherCalls = 20_000;

/** Goes where a handler has said, if that is a page. The person's own call goes there whatever they have typed for it. */
export function followLocation(result: Result, isPersons = false): Result {
  const address = pageOnly.get(result)?.location;
  const target = result.success && result.location && URL.parse(address ?? result.location, location.href);
  return target && /^https?:$/.test(target.protocol) ? visitAfter(result, target, isPersons) : result;
}

/** Goes to another page once the agent has its results, and returns this result with a note of what will happen. */
export function visitAfter(result: Result, target: URL, isPersons = false): Result {
  const wouldErase = () => !isPersons && hasUnsentTyping();
  if (wouldErase()) {
    return withNote(result, "The next page was not loaded, since that would erase what the person has typed.");
  }
  expectToolChange(sleep(waitForPage));
  visit(target, wouldErase);
  if (awaitedTools().length && state.running.size > 1) {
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
