import type { Result } from "../../core/contract.ts";
import { failure } from "../../core/result.ts";
import { sleep } from "../../core/wait.ts";
import { expectToolChange } from "../../host/modelcontext.ts";
import { isAvailable, schedule, settled } from "../../host/registration.ts";
import { awaitedApprovals } from "../../page/activity.ts";
import { awaitedTools, resultsDelivered } from "../../page/awaited.ts";
import { type Navigating, postponeNavigation } from "../../page/navigation.ts";
import { redrawn } from "../../page/redraw.ts";
import { runtimes } from "../../page/runtime.ts";
import { activeScopes } from "../../page/scopes.ts";
import { hasUnsavedWork } from "../../page/unsaved.ts";
import { unshadowed } from "../../page/unshadowed.ts";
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
export async function openView(input: unknown, toolsOf: (scopes: string[]) => string[]): Promise<Result> {
  const wanted = (input as { view?: unknown } | null)?.view;
  if (typeof wanted !== "string") {
    return failure("INVALID_INPUT", 'view: give the name of a view, as in {"view":"Orders"}');
  }
  await resultsDelivered(waitForOtherCalls);
  let view = findView(wanted);
  if (!view) return notFound(wanted);
  if (hasUnsavedWork() && !view.element.matches(keepsPageSelector)) return wouldEraseTyping();
  const refusal = await closeDialogsOver(view.element);
  if (refusal) return refusal;
  if (!view.element.isConnected) view = findView(wanted); // Closing a dialog may redraw the page.
  if (!view) return notFound(wanted);

  let isLeaving = false;
  const awaited = awaitedTools();
  const onLeaving = (): void => {
    isLeaving = true;
  };
  const isDrafting = hasUnsavedWork();
  const mustStay = isDrafting || awaited.length > 0;
  const endGuard = mustStay ? preventNavigation(view.element, onLeaving) : postponeNavigation(onLeaving);
  try {
    const opening = clickAndWait(view, () => isLeaving);
    expectToolChange(opening);
    const outcome = await opening;
    const data = { view: view.name, tools: toolsOf(view.scopes) };
    if (isLeaving && isDrafting) return wouldEraseTyping();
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
    const note = "The view's tools were already offered, and the page has not shown that they changed.";
    return { success: true, data: outcome === "unchanged" ? { ...data, note } : data };
  } finally {
    endGuard();
  }
}

function wouldEraseTyping(): Result {
  const message = "The person has typed text that is not yet sent, and opening the view could erase it.";
  return failure("CONFLICT", `${message} Ask them to send or clear it, then open the view.`);
}

/** Keeps a script from loading another page until the returned function is called, and reports each attempt. */
function preventNavigation(clicked: Element, attempted: () => void): () => void {
  const { navigation } = globalThis as { navigation?: EventTarget };
  const prevent = (event: Event): void => {
    const { destination, downloadRequest, userInitiated, sourceElement } = event as Navigating;
    // A form's navigation is marked as the person's even if a script clicked its button.
    const isPersons = userInitiated && !(sourceElement && unshadowed(sourceElement).contains(clicked));
    if (destination.sameDocument || downloadRequest !== null || isPersons) return;
    event.preventDefault();
    attempted();
  };
  navigation?.addEventListener("navigate", prevent);
  return () => navigation?.removeEventListener("navigate", prevent);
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
async function closeDialogsOver(element: Element): Promise<Result | undefined> {
  const dialogs = [...document.querySelectorAll<HTMLDialogElement & { requestClose?(): void }>("dialog:modal")];
  if (awaitedApprovals().size) {
    return failure("CONFLICT", "The person is being asked to approve a call. Wait for its result.");
  }
  for (const dialog of dialogs.reverse()) {
    if (dialog.contains(element)) continue;
    if (hasUnsavedWork(dialog)) return wouldEraseTyping();
    const closed = new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
    (dialog.requestClose ?? dialog.close).call(dialog);
    await Promise.race([closed, sleep(200)]);
    if (dialog.open && dialog.isConnected) {
      return failure("CONFLICT", "A dialog is open, and the page would not close it. Ask the person to.");
    }
  }
  return;
}

/** Returns what makes the scopes active now: each element or activation, with the values in its markup. */
function sourcesOf(scopes: string[]): Map<unknown, string> {
  const sources = new Map<unknown, string>();
  for (const [scope, from] of activeScopes(...runtimes())) {
    if (!scopes.includes(scope)) continue;
    const values = from instanceof Element ? unshadowed(from).getAttribute("data-webmcp-values") : "";
    sources.set(from, `${sources.get(from) ?? ""} ${scope} ${values}`);
  }
  return sources;
}

async function clickAndWait(view: View, hasLeft: () => boolean): Promise<"opened" | "unchanged" | "absent"> {
  const before = sourcesOf(view.scopes);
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
    const sources = sourcesOf(view.scopes);
    const changed = [...sources].some(([source, text]) => before.get(source) !== text);
    const active = sources.size > 0 || !view.scopes.length;
    if (!changed && waited <= (active ? unchangedAfter : Math.max(unchangedAfter, waitForScopes))) continue;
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
