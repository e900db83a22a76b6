import { formsOnTheirWay, resultsDelivered } from "./awaited.ts";
import type { Result } from "./contract.ts";
import { type Control, formSelector, inputOf, postedValues, specOf } from "./form-controls.ts";
import { beginSubmission, endSubmission, noteDropped } from "./form-dropped.ts";
import { forget, noteInput, noteTyping, onToolActivated, onToolCancel, remember, undoFill } from "./form-fill.ts";
import { overlay, readForm } from "./form-input.ts";
import { submit } from "./form-post.ts";
import { findToolForms, warnIfOutOfReach, warnOfSubmitButtons } from "./form-search.ts";
import { expectToolChange } from "./host.ts";
import type { Host } from "./modelcontext.ts";
import { observe, pageFailure } from "./observe.ts";
import type { OnProgress } from "./request.ts";
import type { Spec } from "./spec.ts";
import { type FormPart, inBrowser, state } from "./state.ts";
import { nextTask, sleep } from "./wait.ts";

interface AgentSubmitEvent extends SubmitEvent {
  agentInvoked?: boolean;
  respondWith(result: Promise<Result>): void;
}

export const form: FormPart = {
  watch,

  standsIn: (spec) => !!standInFor(spec),

  standInValues(spec) {
    const element = standInFor(spec);
    return element && readForm(spec, element);
  },

  prefill(spec, input) {
    const element = standInFor(spec);
    return element ? overlay(readForm(spec, element), input) : input;
  },
};

/** Where the host makes no tools of forms, the bundle stands in for a form that the agent may submit by itself. */
function standInFor(spec: Spec): HTMLFormElement | undefined {
  if (spec.form !== "auto" || "agentInvoked" in SubmitEvent.prototype) return;
  return document.querySelector<HTMLFormElement>(formSelector(spec.name)) ?? undefined;
}

/** The result of each form that the person has just submitted for an agent. A second click does not send it again. */
const justReviewed = new WeakMap<HTMLFormElement, Promise<Result>>();

/**
 * Takes an agent's submission before the page's own handlers see it. htmx or a script would post it as the person's,
 * with no idempotency key, and the host would tell the agent that it had failed.
 */
function onSubmit(submitEvent: Event): void {
  const event = submitEvent as AgentSubmitEvent;
  const element = event.target as HTMLFormElement;
  const spec = specOf(element);
  if (!spec || event.defaultPrevented || element.hasAttribute("data-webmcp-manual")) return;
  const firstResult = justReviewed.get(element);
  if (!event.agentInvoked && !firstResult) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  if (firstResult) {
    // Until the agent has its result, the host counts this click as the agent's too, and needs an answer to it.
    if (event.agentInvoked) event.respondWith(firstResult);
    return;
  }

  const result = submitForAgent(spec, element, event.submitter);
  event.respondWith(result);
  undoFill(element);
  if (!element.hasAttribute("toolautosubmit")) {
    justReviewed.set(element, result);
    Promise.all([result, sleep(500)]).then(() => justReviewed.delete(element));
  }
}

/**
 * Sends the form, and then follows its redirect. The result comes before the page hears of it, because a host fails
 * the call if the form is reset or redrawn first.
 */
function submitForAgent(spec: Spec, element: HTMLFormElement, submitter: HTMLElement | null): Promise<Result> {
  const input = inputOf(spec.inputSchema, postedValues(element, submitter));
  const submission = beginSubmission(spec, element, submitter);
  return new Promise((answer) => {
    let next: URL | undefined;
    const run = async (progress?: OnProgress): Promise<Result> => {
      formsOnTheirWay.add(submission);
      submission.outcome ??= submit(spec, element, submitter, progress).catch((error: unknown) => ({
        result: pageFailure(error),
      }));
      const submitted = await submission.outcome;
      // Leaving the page would lose the result of a dropped call for good.
      next = endSubmission(submission) ? submitted.next : undefined;
      if (next) expectToolChange(sleep(longestNavigation));
      answer(submitted.result);
      await nextTask();
      formsOnTheirWay.delete(submission);
      return submitted.result;
    };
    const ended = submission.outcome ? run() : observe(spec, input, "agent", (_guard, progress) => run(progress));
    ended.then(() => next && visit(next));
  });
}

/** For how many milliseconds agents are asked to wait for the next page. A download would never bring one. */
const longestNavigation = 3000;

/** For how many milliseconds a redirect is put off while the agent waits for another call. */
const waitForOtherCalls = 20_000;

async function visit(target: URL): Promise<void> {
  await resultsDelivered(waitForOtherCalls);
  const fragmentOnly = target.hash && target.href.split("#")[0] === location.href.split("#")[0];
  location.assign(target);
  if (fragmentOnly) location.reload();
}

function onInput(event: Event): void {
  const control = event.composedPath()[0] as Control;
  const element = control.form;
  if (!element || !specOf(element)) return;
  justReviewed.delete(element);
  listenAround(element);
  if ((event as InputEvent).inputType) noteTyping(element);
  else noteInput(element, control);
}

function onReset(event: Event): void {
  forget(event.target as HTMLFormElement);
  noteDropped(event.target as HTMLFormElement);
}

/** Aborted when a later copy of the bundle takes the forms over. */
const listening = new AbortController();
const capturing = { capture: true, signal: listening.signal };

/** The submit and reset events of a form in a shadow root never leave that root. */
function listenAround(element: HTMLFormElement): void {
  const root = element.getRootNode();
  if (root instanceof ShadowRoot) listenIn(root);
}

function listenIn(root: EventTarget): void {
  root.addEventListener("submit", onSubmit, capturing);
  root.addEventListener("reset", onReset, capturing);
}

let watchedHost: Host | undefined;

function watch(host: Host): void {
  if (host === watchedHost) return;
  watchedHost = host;
  // Chromium fires these at the host, and the polyfill at the window.
  for (const target of [host, window]) {
    target.addEventListener?.("toolactivated", onToolActivated, capturing);
    target.addEventListener?.("toolactivated", warnIfOutOfReach, capturing);
    target.addEventListener?.("toolcancel", onToolCancel, capturing);
  }
  let searchScheduled = false;
  const search = async (): Promise<void> => {
    if (searchScheduled) return;
    searchScheduled = true;
    await nextTask();
    searchScheduled = false;
    for (const element of findToolForms()) {
      warnOfSubmitButtons(element);
      listenAround(element);
      remember(element);
    }
  };
  host.addEventListener?.("toolchange", search, capturing);
  search();
}

if (inBrowser) {
  state.formListeners?.abort();
  state.formListeners = listening;
  listenIn(window);
  window.addEventListener("input", onInput, capturing);
}
