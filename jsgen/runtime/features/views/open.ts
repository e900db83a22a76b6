import type { Result } from "../../core/contract.ts";
import { failure } from "../../core/result.ts";
import { sleep } from "../../core/wait.ts";
import { expectToolChange } from "../../host/modelcontext.ts";
import { isAvailable, schedule, settled } from "../../host/registration.ts";
import { awaitedApprovals } from "../../page/activity.ts";
import { awaitedTools, resultsDelivered } from "../../page/awaited.ts";
import { type Navigating, postponeNavigation } from "../../page/navigation.ts";
import { isRendered, watchForArrival } from "../../page/record.ts";
import { redrawn } from "../../page/redraw.ts";
import { type Runtime, runtimes } from "../../page/runtime.ts";
import { activeScopes } from "../../page/scopes.ts";
import { workAtRisk } from "../../page/unsaved.ts";
import { unshadowed } from "../../page/unshadowed.ts";
import { resolveDoubt } from "../dialog/doubt.ts";
import { findViews, folded, type View } from "./names.ts";

/** How many milliseconds to wait: for a view's scopes, for a change in scopes that are active already, and at most. */
const waitForScopes = 5000;
const waitForChange = 2000;
const waitWhileLoading = 20_000;
/** How many milliseconds a page may take to draw what it has loaded. A Turbo frame stops being busy before it has. */
const waitForDrawing = 500;
/** How many milliseconds the agent's other calls are given to end first. */
const waitForOtherCalls = 2000;
const mostSuggestions = 20;

/** htmx and Turbo mark what they are loading in these ways. */
const busySelector = ".htmx-request,.htmx-swapping,.htmx-settling,[aria-busy=true]";

/** These say that they open something over the page. A click on any other view may replace a part of it. */
const keepsPageSelector = "[aria-haspopup]:not([aria-haspopup=false]),[commandfor],[popovertarget]";

/** Runs open_view. toolsOf names the tools that some scopes have. */
export async function openView(
  runtime: Runtime,
  input: unknown,
  toolsOf: (scopes: string[]) => string[],
  signal: AbortSignal | undefined,
): Promise<Result> {
  const wanted = (input as { view?: unknown } | null)?.view;
  if (typeof wanted !== "string") {
    return failure("INVALID_INPUT", 'view: give the name of a view, as in {"view":"Orders"}');
  }
  await resultsDelivered(waitForOtherCalls);
  let view = findView(wanted);
  if (!view) return notFound(wanted);
  if (awaitedApprovals().size) {
    return failure("CONFLICT", "The person is being asked to approve a call. Wait for its result.");
  }
  const { element } = view;
  const dialogs = [...document.querySelectorAll<HTMLDialogElement>("dialog:modal")].filter(
    (dialog) => !dialog.contains(element),
  );
  // What opens over the page may take the place of what is over it now.
  const popups = [...document.querySelectorAll("dialog[open],[role=dialog],[popover]")].filter(
    (popup) => !popup.contains(element) && isRendered(popup),
  );
  const atRisk = () => (element.matches(keepsPageSelector) ? popups.flatMap(workAtRisk) : workAtRisk());
  const refusal =
    (await resolveDoubt(runtime, { tool: "open_view", ...leavingQuestion }, atRisk, signal)) ??
    (atRisk().length ? wouldEraseTyping() : await closeDialogs(dialogs));
  if (refusal) return refusal;
  view = findView(wanted); // The page may have been redrawn meanwhile.
  if (!view) return notFound(wanted);

  let isLeaving = false;
  let isForeign = false;
  const awaited = awaitedTools();
  const onLeaving = (): void => {
    isLeaving = true;
  };
  // The person may begin to type while a slow view is on its way.
  let isDrafting = false;
  const allowNavigation = preventNavigation(view.element, ({ origin }) => {
    isForeign = origin !== location.origin;
    isDrafting = workAtRisk().length > 0;
    onLeaving();
    return isForeign || isDrafting || awaited.length > 0;
  });
  const endGuard = postponeNavigation(onLeaving);
  const followed = runtimes().map(({ hooks }) => hooks.followRecords?.());
  try {
    const opening = clickAndWait(view, () => isLeaving);
    expectToolChange(opening);
    const outcome = await opening;
    const data = { view: view.name, tools: toolsOf(view.scopes) };
    if (isForeign) return failure("CONFLICT", "That view leads to another site, so the page has stayed.");
    if (isDrafting) return wouldEraseTyping();
    if (isLeaving && awaited.length) {
      const message = `That view is on another page, and loading it would lose the result of ${awaited.join(", ")}.`;
      return failure("CONFLICT", `${message} Wait for that result, then open the view.`);
    }
    if (isLeaving) {
      const note = "The browser is going to another address. List the tools again.";
      return { success: true, data: { ...data, loading: true, note } };
    }
    if (outcome === "absent") {
      return failure("TIMEOUT", "The view was clicked, but its tools have not appeared. List the tools again.");
    }
    data.tools = data.tools.filter(isAvailable);
    const { scopes } = view;
    const unchanged = "The view's tools were already offered, and the page has not shown that they changed.";
    const notes = [outcome === "unchanged" && unchanged, ...followed.map((opened) => opened?.(scopes))];
    const note = notes.filter(Boolean).join(" ");
    return { success: true, data: note ? { ...data, note } : data };
  } finally {
    allowNavigation();
    endGuard();
  }
}

const leavingQuestion = {
  title: "Leave this page",
  text: "What you entered here may not have been saved. If you leave, it may be lost.",
  allow: "Leave",
};

function wouldEraseTyping(): Result {
  const message =
    "The person has typed text or made choices that are not yet saved, and opening the view could erase them.";
  return failure("CONFLICT", `${message} Ask them to save or clear those, then open the view.`);
}

/** Until the returned function is called, this keeps a script from loading any page that must not be loaded. */
function preventNavigation(clicked: Element, mustStay: (destination: URL) => boolean): () => void {
  const { navigation } = globalThis as { navigation?: EventTarget };
  const prevent = (event: Event): void => {
    const { destination, downloadRequest, userInitiated, sourceElement } = event as Navigating;
    // A form's navigation is marked as the person's even if a script clicked its button.
    const isPersons = userInitiated && !(sourceElement && unshadowed(sourceElement).contains(clicked));
    if (destination.sameDocument || downloadRequest !== null || isPersons) return;
    if (mustStay(new URL(destination.url))) event.preventDefault();
  };
  // This must come before the listener that postpones a navigation.
  navigation?.addEventListener("navigate", prevent, true);
  return () => navigation?.removeEventListener("navigate", prevent, true);
}

/** Takes only a whole name, since a part of one, such as Order 7 of Order 70, could open the wrong view. */
function findView(wanted: string): View | undefined {
  const views = findViews();
  const name = folded(wanted);
  const byLabel = views.filter((view) => folded(view.label) === name);
  return views.find((view) => folded(view.name) === name) ?? (byLabel.length === 1 ? byLabel[0] : undefined);
}

function notFound(wanted: string): Result {
  const views = findViews();
  const words = folded(wanted).split(" ", 20);
  const similar = views.filter(({ name, label }) => {
    const text = folded(`${name} ${label}`);
    return words.every((word) => text.includes(word));
  });
  const names = (similar.length ? similar : views).map(({ name }) => name);
  const more = names.length - mostSuggestions;
  return failure(
    "NOT_FOUND",
    `No view has exactly that name. ${similar.length ? "These have those words" : "The views are"}: ` +
      JSON.stringify(names.slice(0, mostSuggestions)) +
      (more > 0 ? ` and ${more} more. Give some words of a name to search for it.` : "."),
  );
}

/**
 * Closes the modal dialogs that a person would have to close to reach an element. If one stayed open, its scope's
 * values could be taken for those of the view. It returns the call's result if one will not close.
 */
async function closeDialogs(dialogs: (HTMLDialogElement & { requestClose?(): void })[]): Promise<Result | undefined> {
  for (const dialog of dialogs.toReversed()) {
    if (!dialog.open) continue;
    const closed = new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
    (dialog.requestClose ?? dialog.close).call(dialog);
    await Promise.race([closed, sleep(200)]);
    if (dialog.open && dialog.isConnected) {
      return failure("CONFLICT", "A dialog is open, and the page would not close it. Ask the person to.");
    }
  }
  return;
}

async function clickAndWait(view: View, hasLeft: () => boolean): Promise<"opened" | "unchanged" | "absent"> {
  const hasArrived = watchForArrival(runtimes());
  const address = location.href;
  const busyBefore = new Set(document.querySelectorAll(busySelector));
  const began = performance.now();
  clickInThisTab(view.element);
  let unchangedAfter = waitForChange;
  for (; !hasLeft(); await sleep(10)) {
    await redrawn([], [], true);
    const waited = performance.now() - began;
    const loading = [...document.querySelectorAll(busySelector)].some((element) => !busyBefore.has(element));
    if (loading && waited < waitWhileLoading) {
      unchangedAfter = waited + waitForDrawing;
      continue;
    }
    const changed = hasArrived(view.scopes);
    const active = !view.scopes.length || activeScopes(...runtimes()).some(([scope]) => view.scopes.includes(scope));
    // A router that has changed the address may still be loading what belongs there.
    const mayBeDone = active && (location.href === address || !view.scopes.length);
    if (!changed && waited <= (mayBeDone ? unchangedAfter : Math.max(unchangedAfter, waitForScopes))) continue;
    schedule();
    await settled();
    return changed ? "opened" : active ? "unchanged" : "absent";
  }
  return "opened";
}

/** The agent could not reach the tools of another tab, so a target that names one is set aside. */
function clickInThisTab(element: HTMLElement): void {
  const attribute = element.matches("button,input") ? "formtarget" : "target";
  const own = element.getAttribute(attribute);
  const { form } = element as HTMLButtonElement;
  const target = own ?? (form && unshadowed(form).target) ?? document.querySelector("base")?.target;
  const isFrame = [...document.querySelectorAll("iframe")].some(({ name }) => name === target);
  const opensTab = target && !/^_(self|top|parent)$/i.test(target) && !isFrame;
  if (opensTab) element.setAttribute(attribute, "_self");
  // An SVG element has no click method.
  if (element instanceof HTMLElement) element.click();
  else (element as Element).dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
  if (opensTab && own === null) element.removeAttribute(attribute);
  else if (opensTab) element.setAttribute(attribute, target);
}
