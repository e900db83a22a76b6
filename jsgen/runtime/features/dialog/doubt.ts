// The questions that the page asks by itself, with no word from the server.

import type { Result } from "../../core/contract.ts";
import { sleep } from "../../core/wait.ts";
import { contentOf, forgetEdit } from "../../page/edits.ts";
import type { Runtime } from "../../page/runtime.ts";
import type { Work } from "../../page/unsaved.ts";
import { translate, wordsOf } from "../../page/words.ts";
import { approve, callURL } from "./approval.ts";

/** For how many milliseconds a save that may be under way is given to show its outcome. */
const waitForSave = 1500;

interface Wording {
  tool: string;
  title: string;
  text: string;
  allow?: string;
}

/** Asks a question, in the page's words if it has some. It returns the call's result unless the person agrees. */
export function askPerson(
  runtime: Runtime,
  { tool, title, text, allow }: Wording,
  signal: AbortSignal | undefined,
): Promise<Result | undefined> {
  const words = wordsOf(runtime);
  const question = { text: translate(words, text), ...(allow && { allow: translate(words, allow) }) };
  const approval = { tool, title, description: question.text, input: {}, shown: {}, question, signal };
  return approve(runtime, approval, callURL(runtime, tool));
}

/**
 * If all the work in a call's way may have been saved, only the person knows, so this asks them. Work that they give up is
 * forgotten. It returns the call's result if they do not agree.
 */
export async function resolveDoubt(
  runtime: Runtime,
  wording: Wording,
  inTheWay: () => Pick<Work, "element" | "isInDoubt">[],
  signal: AbortSignal | undefined,
): Promise<Result | undefined> {
  const isInDoubt = () => inTheWay().length > 0 && inTheWay().every((work) => work.isInDoubt);
  for (const end = performance.now() + waitForSave; isInDoubt() && performance.now() < end; ) await sleep(20);
  if (!isInDoubt()) return;
  const askedAbout = new Map(inTheWay().map(({ element }) => [element, contentOf(element)]));
  const refusal = await askPerson(runtime, wording, signal);
  if (refusal) return refusal;
  for (const [element, content] of askedAbout) if (contentOf(element) === content) forgetEdit(element);
  return;
}
