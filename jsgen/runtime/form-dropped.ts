// A host drops a form's call if the form is reset, redrawn or submitted again before the reply comes. It tells the agent
// that the call was cancelled, or nothing, though the write has been sent. The agent is then likely to repeat it, so
// this module keeps what became of the first for the repeat.

import { warnOnce } from "./document.ts";
import { inputOf, postedValues } from "./form-controls.ts";
import type { Submitted } from "./form-post.ts";
import { isWrite, type Spec } from "./spec.ts";

/** For how many milliseconds after its end a dropped call answers its repeat. */
const remembered = 60_000;

export interface Submission {
  spec: Spec;
  form: HTMLFormElement;
  /** The tool, the action and the input, as text that is the same for a repeat. */
  call: string;
  /** A repeat of a dropped call has this from the start, and must not be sent. */
  outcome?: Promise<Submitted> | undefined;
  /** The host marked the form as in use, so the loss of that mark means something. */
  wasMarked: boolean;
  dropped?: boolean;
}

/** Those that are on their way, and the writes that were dropped. */
const submissions = new Set<Submission>();

export function beginSubmission(spec: Spec, form: HTMLFormElement, submitter: HTMLElement | null): Submission {
  noteDropped(form);
  const input = inputOf(spec.callSchema ?? spec.inputSchema, postedValues(form, submitter));
  const call = JSON.stringify([spec.name, form.getAttribute("action"), form.getAttribute("hx-post"), input]);
  const earlier = [...submissions].find((other) => other.call === call && isWrite(spec) && isDropped(other));
  if (earlier) submissions.delete(earlier);
  const submission = { spec, form, call, outcome: earlier?.outcome, wasMarked: isMarked(form) };
  submissions.add(submission);
  return submission;
}

/** Notes that the host has given up on whatever call the form was making. */
export function noteDropped(form: HTMLFormElement): void {
  for (const submission of submissions) submission.dropped ||= submission.form === form;
}

/** Reports whether the result that has just come can still reach the agent. */
export function endSubmission(submission: Submission): boolean {
  submission.dropped = isDropped(submission);
  if (!submission.dropped) return submissions.delete(submission);
  const { name } = submission.spec;
  warnOnce(`The form "${name}" changed while it was being sent, so the browser did not give the agent its result.`);
  setTimeout(() => submissions.delete(submission), remembered);
  return false;
}

/** It takes only sure signs, since a call that was answered may be repeated on purpose. */
function isDropped({ form, dropped, wasMarked }: Submission): boolean {
  return dropped || !form.isConnected || (wasMarked && !isMarked(form));
}

function isMarked(form: HTMLFormElement): boolean {
  return CSS.supports("selector(:tool-form-active)") && form.matches(":tool-form-active");
}
