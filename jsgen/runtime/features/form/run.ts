// Runs an agent's call to a form's tool: it fills in the form, lets the person review it if they must, and sends it.

import type { CallOptions, Fault, Result } from "../../core/contract.ts";
import { refuseRoundedNumbers } from "../../core/json.ts";
import { failure, invalid, pageOnly, refusalOf, withNote } from "../../core/result.ts";
import type { Spec } from "../../core/spec.ts";
import { sleep } from "../../core/wait.ts";
import { observe, pageFailure } from "../../page/observe.ts";
import type { Runtime } from "../../page/runtime.ts";
import { forgetEdits, isTypedIn, unsentEdits } from "../../page/unsaved.ts";
import { unshadowed } from "../../page/unshadowed.ts";
import { followLocation, visitAfter } from "../../page/visit.ts";
import { wordsOf } from "../../page/words.ts";
import { controlsOf } from "./controls.ts";
import { destinationOf } from "./destination.ts";
import { type Entry, entriesOf, isObject } from "./entries.ts";
import { faultsOfFill, faultsOfOutdated, fill } from "./fill.ts";
import { readForm, untickedControl } from "./input.ts";
import { type Submission, submit } from "./post.ts";
import { formGone, listenFirst, pauseIn, review, showRefusal } from "./review.ts";

/** For how many milliseconds after a reviewed form's call a click on its button is ignored, as meant for what it showed. */
const doubleClick = 500;
/** For how many milliseconds a form shows its own values between one review and the next, so that the person sees the change. */
const betweenReviews = 1000;

interface Prepared extends Submission {
  /** The names of the controls that the person changed in their review. */
  changed: string[];
  /** Runs once the form has been put back. It notes what a success saved; after a failure, it protects the person's typing again and shows them why. */
  conclude(result: Result): void;
}

/** One call's use of a form. */
interface Turn {
  /** Aborted when the form is put back: at the end of the call, or when a later call wants it. */
  over: AbortController;
  prepared: Promise<Prepared | Result>;
  /** Resolves when a later call may fill in the form. */
  free: Promise<unknown>;
}

/** What a bundle keeps of its forms. */
export interface Forms {
  runtime: Runtime;
  /** Returns the form of each tool that has one. */
  claim(): Map<string, HTMLFormElement>;
  /** The latest turn of each tool. */
  turns: Map<string, Turn>;
  /** The tools whose form is being filled in for the person, or waits for them. */
  inReview: Set<string>;
}

export async function runForm(forms: Forms, spec: Spec, input: unknown, options: CallOptions): Promise<Result> {
  const { runtime, inReview } = forms;
  if (inReview.has(spec.name)) {
    const advice = "Ask them to submit or reset it, or cancel that call, then call again.";
    const message = `The person is reviewing what an earlier call put in this form, so nothing was changed. ${advice}`;
    return observe(runtime, spec, null, options, async () => failure("CONFLICT", message));
  }
  const turn = takeTurn(forms, spec, input, options.signal);
  const submission = await turn.prepared;
  if ("success" in submission) {
    turn.over.abort();
    return observe(runtime, spec, null, options, async () => submission);
  }
  const named = (_key: string, value: unknown) => (value instanceof File ? { name: value.name } : value);
  const shown = JSON.parse(JSON.stringify(readForm(spec, submission.data), named));
  for (const field of spec.personFields ?? []) delete shown[field];
  let next: URL | undefined;
  const ended = await observe(runtime, spec, shown, options, async (call) => {
    const submitted = await submit(runtime, submission, call).finally(() => turn.over.abort());
    next = submitted.next;
    submission.conclude(submitted.result);
    return submitted.result;
  });
  const result = next && !(ended.success && ended.location) ? visitAfter(ended, next) : followLocation(ended);
  const changed = submission.changed.filter((name) => !spec.personFields?.includes(name));
  return changed.length ? withNote(result, `Before submitting, the person changed: ${changed.join(", ")}.`) : result;
}

/** Calls fill a form one at a time, so that none inherits another's values. */
function takeTurn(forms: Forms, spec: Spec, input: unknown, signal: AbortSignal | undefined): Turn {
  const { turns, inReview } = forms;
  const earlier = turns.get(spec.name);
  const over = new AbortController();
  let wasLeftUnsent = false;
  if (spec.form === "review") inReview.add(spec.name);
  const prepared = (async () => {
    await earlier?.free;
    earlier?.over.abort();
    if (spec.form === "review") await pauseIn(forms.claim().get(spec.name), signal);
    return prepare(forms, spec, input, over.signal, async (element) => {
      const outcome = await review(spec, element, AbortSignal.any(signal ? [signal, over.signal] : [over.signal]));
      wasLeftUnsent = "success" in outcome;
      return outcome;
    });
  })()
    .catch(pageFailure)
    .finally(() => inReview.delete(spec.name));
  const turn = { over, prepared, free: prepared.then(() => wasLeftUnsent && sleep(betweenReviews)) };
  turns.set(spec.name, turn);
  return turn;
}

/** Fills in the form until the turn is over, and returns what it would send, or the result if it must not be sent. */
async function prepare(
  forms: Forms,
  spec: Spec,
  input: unknown,
  over: AbortSignal,
  awaitReview: (element: HTMLFormElement) => Promise<SubmitEvent | Result>,
): Promise<Prepared | Result> {
  const element = forms.claim().get(spec.name);
  if (!element) return formGone();
  if (!isObject(input)) return failure("INVALID_INPUT", "The input must be an object.");
  try {
    refuseRoundedNumbers(input, spec.inputSchema);
  } catch (error) {
    return refusalOf(error);
  }
  const [entries, misfits] = entriesOf(spec, input);
  if (!misfits.length) misfits.push(...faultsOfOutdated(element, entries));
  if (misfits.length) return invalid(misfits);
  if (meetsPersonsEdits(spec, element, entries)) {
    const advice = "Ask them to send or clear it, then call again.";
    return failure("CONFLICT", `The person has begun to fill in this form, so nothing was changed or sent. ${advice}`);
  }

  let wasShown = false;
  let allowSubmitting = holdSubmissions(element);
  const filled = await fill(element, entries).finally(allowSubmitting);
  over.addEventListener("abort", () => {
    const allow = holdSubmissions(element);
    filled.undo();
    if (wasShown) setTimeout(allow, doubleClick);
    else allow();
    setTimeout(allowSubmitting);
  });
  if (!unshadowed(element).isConnected) return formGone();
  let submitter: HTMLElement | null | undefined = filled.submitter;
  const proposed = new FormData(element, submitter);
  const faults = faultsOfFill(element, proposed, entries);
  if (spec.form === "auto" && !faults.length) faults.push(...faultsOfValidation(element, submitter));
  if (faults.length) return invalid(faults);
  let rememberEdits: (() => void) | undefined;
  if (spec.form === "review") {
    wasShown = true;
    const outcome = await awaitReview(element);
    if ("success" in outcome) return outcome;
    submitter = outcome.submitter;
    rememberEdits = forgetEdits(outcome);
  } else if (submitter?.matches(":disabled") || meetsPersonsEdits(spec, element, entries)) {
    return failure("CONFLICT", "The form's button is disabled, or the person is using the form. Nothing was sent.");
  }
  allowSubmitting = holdSubmissions(element);
  const changed = wasShown ? changedSince(proposed, element, submitter) : [];
  const submittedAt = performance.now();
  const conclude = (result: Result): void => {
    if (result.success) {
      filled.noteSaved();
      return;
    }
    rememberEdits?.(); // What they typed is still unsent.
    if (wasShown)
      showRefusal(element, wordsOf(forms.runtime), pageOnly.get(result)?.error ?? result.error, submittedAt);
  };
  return { ...submissionOf(element, submitter, entries), changed, conclude };
}

/** Names the controls, hidden ones aside, that would now send something else. */
function changedSince(before: FormData, element: HTMLFormElement, submitter: HTMLElement | null | undefined): string[] {
  const now = new FormData(element, submitter);
  const held = (data: FormData, name: string) =>
    JSON.stringify(data.getAll(name).map((value) => (value instanceof File ? [value.name, value.size] : value)));
  const names = controlsOf(element).flatMap(({ name, type }) => (type === "hidden" ? [] : name));
  return [...new Set(names)].filter((name) => held(before, name) !== held(now, name));
}

/** Reports whether a call would overwrite what the person has typed, or send what they have entered without them. */
function meetsPersonsEdits(spec: Spec, element: HTMLFormElement, entries: Entry[]): boolean {
  return unsentEdits(element).some((edited) => {
    const isGiven = entries.some(({ name }) => name === edited.getAttribute("name"));
    return isGiven ? isTypedIn(edited) : spec.form === "auto";
  });
}

/**
 * Keeps a click or a script from sending the agent's values as the person's, until the returned function is called or
 * the person has made the form their own.
 */
function holdSubmissions(element: HTMLFormElement): () => void {
  const holding = new AbortController();
  listenFirst(element, "submit", holding.signal, (event) => {
    if (unsentEdits(element).length) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  });
  return () => holding.abort();
}

function faultsOfValidation(element: HTMLFormElement, submitter: HTMLElement | undefined): Fault[] {
  if (unshadowed(element).noValidate || submitter?.hasAttribute("formnovalidate")) return [];
  const failing = controlsOf(element).filter(({ willValidate, validity }) => willValidate && !validity.valid);
  const byName = new Map(failing.map(({ name, validationMessage }) => [name, validationMessage]));
  return [...byName].map(([path, message]) => ({ path, message }));
}

function submissionOf(element: HTMLFormElement, submitter: HTMLElement | null | undefined, given: Entry[]): Submission {
  const data = new FormData(element, submitter);
  const destination = destinationOf(element, submitter);
  for (const [name, value] of destination.htmx?.values ?? []) data.set(name, value);
  for (const { name, field, isList } of given) {
    if (field.type === "boolean" && !isList && !data.has(name)) data.append(untickedControl, name);
  }
  return { ...destination, data };
}
