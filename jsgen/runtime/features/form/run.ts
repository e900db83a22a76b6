// Runs an agent's call to a form's tool: it fills in the form, lets the person review it if they must, and sends it.

import type { CallOptions, Fault, Result } from "../../core/contract.ts";
import { refuseRoundedNumbers } from "../../core/json.ts";
import { failure, invalid, pageOnly, refusalOf, withNote } from "../../core/result.ts";
import { fieldSchema, isWrite, type Spec } from "../../core/spec.ts";
import { sleep } from "../../core/wait.ts";
import { isTypedIn } from "../../page/edits.ts";
import { observe, pageFailure, refuse } from "../../page/observe.ts";
import { agrees, fieldsOf, recordOf, refuseAmbiguous } from "../../page/record.ts";
import type { Runtime } from "../../page/runtime.ts";
import { beginSending } from "../../page/saves.ts";
import { formOf, unsavedWork, type Work } from "../../page/unsaved.ts";
import { unshadowed } from "../../page/unshadowed.ts";
import { followLocation, visitAfter } from "../../page/visit.ts";
import { wordsOf } from "../../page/words.ts";
import { askPerson, resolveDoubt } from "../dialog/doubt.ts";
import { controlsOf } from "./controls.ts";
import { confirmationOf, destinationOf } from "./destination.ts";
import { dataFor, type Entry, entriesOf, isObject } from "./entries.ts";
import { faultsOfFill, faultsOfOutdated, fill } from "./fill.ts";
import { pathOf, reportedInput } from "./input.ts";
import { type Submission, submit } from "./post.ts";
import { formGone, listenFirst, pauseIn, review, showRefusal } from "./review.ts";

/** For how many milliseconds after a reviewed form's call a click on its button is ignored, as meant for what it showed. */
const doubleClick = 500;
/** For how many milliseconds a form shows its own values between one review and the next, so that the person sees the change. */
const betweenReviews = 1000;

const doubtQuestion = "What you entered in this form may not have been saved. The agent may replace it or send it.";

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
    return refuse(runtime, spec, options, failure("CONFLICT", message));
  }
  const turn = takeTurn(forms, spec, input, options.signal);
  const submission = await turn.prepared;
  if ("success" in submission) {
    turn.over.abort();
    return refuse(runtime, spec, options, submission);
  }
  const shown = reportedInput(spec, submission.data);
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
    if (spec.form === "review") await pauseIn(forms.runtime.hooks.formsOf?.(spec) ?? [], signal);
    return prepare(forms, spec, input, over.signal, signal, async (element) => {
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
  { runtime }: Forms,
  spec: Spec,
  input: unknown,
  over: AbortSignal,
  signal: AbortSignal | undefined,
  awaitReview: (element: HTMLFormElement) => Promise<SubmitEvent | Result>,
): Promise<Prepared | Result> {
  const found = runtime.hooks.formsOf?.(spec) ?? [];
  const { form: element, rivals } = recordOf(runtime, spec, found);
  if (!element) return found.length && rivals ? refuseAmbiguous(spec, rivals) : formGone();
  if (!isObject(input)) return failure("INVALID_INPUT", "The input must be an object.");
  try {
    refuseRoundedNumbers(input, spec.inputSchema);
  } catch (error) {
    return refusalOf(error);
  }
  const [entries, misfits] = entriesOf(spec, input, controlsOf(element));
  if (!misfits.length && isWrite(spec)) misfits.push(...faultsOfOutdated(spec, element, entries));
  if (misfits.length) return invalid(misfits);
  const wording = { tool: spec.name, title: spec.title ?? spec.name };
  const inTheWay = () => workInTheWay(spec, element, entries).map((work) => work.element);
  const declined = await resolveDoubt(runtime, { ...wording, text: doubtQuestion }, inTheWay, signal);
  if (declined) return declined;
  // A framework keeps the element, and gives it the next record's values.
  const record = fieldsOf(spec, (field) => input[field]);
  const isOfRecord = () => unshadowed(element).isConnected && agrees(record, Object.fromEntries(new FormData(element)));
  if (!isOfRecord()) return formGone();
  if (inTheWay().length) {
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
  if (!isOfRecord()) return formGone();
  let submitter: HTMLElement | null | undefined = filled.submitter;
  const proposed = new FormData(element, submitter);
  const faults = faultsOfFill(element, dataFor(dataOf(spec, element, submitter), entries), entries);
  if (spec.form === "auto" && !faults.length) faults.push(...faultsOfValidation(element, submitter));
  if (faults.length) return invalid(faults);
  let endSending: ((ok: boolean) => void) | undefined;
  if (spec.form === "review") {
    wasShown = true;
    const outcome = await awaitReview(element);
    if ("success" in outcome) return outcome;
    submitter = outcome.submitter;
    if (!isOfRecord()) return formGone();
    endSending = beginSending((edited) => formOf(edited) === element);
    allowSubmitting = holdSubmissions(element);
  } else {
    allowSubmitting = holdSubmissions(element);
    const text = confirmationOf(element, submitter);
    const refusal = text && (await askPerson(runtime, { ...wording, text }, signal));
    if (refusal) return refusal;
    // The page may have drawn the form again while the person was asked.
    if (!isOfRecord() || (text && !inTheWay().length && changedSince(proposed, element, submitter).length))
      return formGone();
    if (submitter?.matches(":disabled") || inTheWay().length)
      return failure("CONFLICT", "The form's button is disabled, or the person is using the form. Nothing was sent.");
  }
  const changed = wasShown ? changedSince(proposed, element, submitter) : [];
  const submittedAt = performance.now();
  const conclude = (result: Result): void => {
    endSending?.(result.success);
    if (result.success) filled.noteSaved();
    else if (wasShown) showRefusal(element, wordsOf(runtime), pageOnly.get(result)?.error ?? result.error, submittedAt);
  };
  return { ...submissionOf(spec, element, submitter, entries, changed), changed, conclude };
}

/** Names the controls, hidden ones aside, that would now send something else. */
function changedSince(before: FormData, element: HTMLFormElement, submitter: HTMLElement | null | undefined): string[] {
  const now = new FormData(element, submitter);
  const held = (data: FormData, name: string) =>
    JSON.stringify(data.getAll(name).map((value) => (value instanceof File ? [value.name, value.size] : value)));
  const names = controlsOf(element).flatMap(({ name, type }) => (type === "hidden" ? [] : name));
  return [...new Set(names)].filter((name) => held(before, name) !== held(now, name));
}

/** Returns the person's work that a call would overwrite, or send without them. */
function workInTheWay(spec: Spec, element: HTMLFormElement, entries: Entry[]): Work[] {
  return enteredIn(element).filter((work) => {
    const isGiven = entries.some(({ name }) => name === work.element.getAttribute("name"));
    return isGiven ? isTypedIn(work.element) : spec.form === "auto";
  });
}

/** A person chooses a file so that the form can be sent, whoever sends it. */
function enteredIn(form: HTMLFormElement): Work[] {
  return unsavedWork(form).filter(({ element }) => !element.matches("[type=file]"));
}

/**
 * Keeps a click or a script from sending the agent's values as the person's, until the returned function is called or
 * the person has made the form their own.
 */
function holdSubmissions(element: HTMLFormElement): () => void {
  const holding = new AbortController();
  listenFirst(element, "submit", holding.signal, (event) => {
    if (enteredIn(element).some(({ sent }) => sent?.outcome !== "pending")) return;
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

function submissionOf(
  spec: Spec,
  element: HTMLFormElement,
  submitter: HTMLElement | null | undefined,
  given: Entry[],
  changed: string[],
): Submission {
  const data = dataOf(spec, element, submitter);
  const destination = destinationOf(element, submitter);
  for (const [name, value] of destination.htmx?.values ?? []) data.set(name, value);
  return { ...destination, data: dataFor(data, given, changed) };
}

function dataOf({ callSchema, inputSchema }: Spec, element: HTMLFormElement, submitter?: HTMLElement | null): FormData {
  const data = new FormData(element, submitter);
  // A browser leaves out a box that is disabled, and the server would take it for unticked.
  for (const { name, value } of controlsOf(element).filter((each) => each.matches("input:checked:disabled"))) {
    const isField = fieldSchema(callSchema ?? inputSchema, pathOf(name).split(".")[0] ?? "");
    if (isField && !data.getAll(name).includes(value)) data.append(name, value);
  }
  return data;
}
