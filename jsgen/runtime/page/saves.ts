// Gathers the evidence that an edit was saved or refused. A submit event is none, and fetch is never patched to get some.

import { isWrite, type Spec } from "../core/spec.ts";
import { contentOf, edits, forgetEdit, groupOf, listenForEdits, noteEarlierEdits, standingEdits } from "./edits.ts";
import { inEachWindow } from "./frames.ts";
import { shared } from "./shared.ts";
import { formOf, hasSubmitButton } from "./unsaved.ts";
import { unshadowed } from "./unshadowed.ts";

/** Where the address and the edited names of the person's post are kept, until the next page has loaded. */
const postKey = "webmcp-posted";

/** Begins to follow the person's edits and what becomes of them, unless another bundle has. */
export function watchEdits(): void {
  shared("editedDocuments", () => {
    const known = new WeakSet<Document>();
    inEachWindow((view) => {
      const page = view.document;
      listenForEdits(view);
      listenToForms(view);
      view.addEventListener("input", listenInRoot, true);
      view.addEventListener("submit", rememberPost);
      for (const type of ["htmx:beforeRequest", "htmx:before:request", "turbo:submit-start"])
        view.addEventListener(type, onRequest);
      if (known.has(page)) return;
      known.add(page);
      noteEarlierEdits(page);
      if (page.readyState === "loading") page.addEventListener("DOMContentLoaded", () => noteSentBack(view));
      else noteSentBack(view);
    });
    return known;
  });
}

/** Notes that some edits are being sent. The returned function is told whether that succeeded. */
export function beginSending(isSent: (element: HTMLElement, wasSubmitted: boolean) => unknown): (ok: boolean) => void {
  const sending = standingEdits().flatMap(([element, edit]) => {
    if (!isSent(element, edit.sent?.outcome === "unseen")) return [];
    edit.sent = { content: contentOf(element), outcome: "pending" };
    edit.isPast = false;
    return { element, edit, sent: edit.sent };
  });
  return (ok) => {
    for (const { element, edit, sent } of sending) {
      if (!ok) sent.outcome = "refused";
      else if (edits().get(element)?.sent === sent) forgetEdit(element);
      else edit.before = sent.content; // They have typed on since.
    }
  };
}

function listenToForms(root: EventTarget): void {
  for (const type of ["submit", "reset", "close"]) root.addEventListener(type, onFormEvent, true);
}

/** The submit and reset events of a form in a shadow root never leave that root. */
function listenInRoot(event: Event): void {
  listenToForms((event.composedPath()[0] as Node).getRootNode());
}

/** A dialog's closing is like a submit: if the page then changes a value, that is another record's. */
function onFormEvent(event: Event): void {
  for (const [element, edit] of standingEdits()) {
    if (formOf(element) !== event.target && element.closest("dialog") !== event.target) continue;
    if (event.type === "reset") edit.reset = event;
    else if (edit.sent?.outcome !== "pending") edit.sent = { content: contentOf(element), outcome: "unseen" };
  }
}

/** What htmx 2, htmx 4 and Turbo say of a request. */
interface RequestDetail {
  xhr?: XMLHttpRequest;
  requestConfig?: { verb: string; formData?: FormData };
  ctx?: { request: { method: string; body?: Partial<FormData> | null }; response?: { status: number } };
  formSubmission?: object;
  success?: boolean;
}

function onRequest(event: Event): void {
  const { xhr, requestConfig, ctx, formSubmission }: RequestDetail = (event as CustomEvent).detail ?? {};
  const source = event.composedPath()[0] as HTMLElement;
  const savesNothing = /^(get|delete)$/i.test(requestConfig?.verb ?? ctx?.request.method ?? "");
  const values = requestConfig?.formData ?? ctx?.request.body;
  const submits = unshadowed(source).matches?.("form") || (source as HTMLButtonElement).type === "submit";
  const end = beginSending((element) => {
    const form = formOf(element);
    if (form === source) return true;
    // Where a form has its own button, any other request is a check or a preview.
    if (form && hasSubmitButton(form) && (savesNothing || !submits)) return false;
    return (
      element === source ||
      values?.has?.(element.getAttribute("name") ?? "") ||
      (form && form === formOf(source) && !savesNothing)
    );
  });
  const isOK = (status = 0) => status >= 200 && status < 400;
  if (xhr) {
    xhr.addEventListener("loadend", () => end(isOK(xhr.status)));
    return;
  }
  const [view, type] = [event.currentTarget as Window, ctx ? "htmx:finally:request" : "turbo:submit-end"];
  const onEnd = (ended: Event): void => {
    const detail: RequestDetail = (ended as CustomEvent).detail;
    if (detail.ctx !== ctx || detail.formSubmission !== formSubmission) return;
    view.removeEventListener(type, onEnd);
    end(detail.success ?? isOK(ctx?.response?.status));
  };
  view.addEventListener(type, onEnd);
}

/** Notes that the page's own call of a tool sends the edits whose values are in its input. */
export function beginSendingTo(spec: Spec, input: unknown): (ok: boolean) => void {
  const leaves = (value: unknown, key: string): [string, unknown][] =>
    value && typeof value === "object"
      ? Object.entries(value).flatMap(([name, member]) => leaves(member, Array.isArray(value) ? key : name))
      : [[key, value]];
  return beginSending((element, wasSubmitted) => {
    const content = contentOf(element).trim();
    const isCarried = ([key, value]: [string, unknown]): boolean => {
      const isNamed = key === element.getAttribute("name") || key === element.id;
      // Any call may happen to have a number, a boolean or an empty text in it.
      if (!(isNamed || wasSubmitted || (typeof value === "string" && value))) return false;
      if (typeof value === "boolean" && element.matches("[type=checkbox]")) return value === !!content;
      if (typeof value === "number" && content) return value === Number(content);
      // biome-ignore lint/performance/useDomNodeTextContent: a page reads an editor's lines in this way.
      const texts = element.isContentEditable ? [content, element.innerText, element.innerHTML] : [content];
      return texts.some((text) => text.trim() === `${value ?? ""}`.trim());
    };
    return (isWrite(spec) || wasSubmitted) && leaves(input, "").some(isCarried);
  });
}

function rememberPost({ target, defaultPrevented, currentTarget }: Event): void {
  const { method, action } = unshadowed(target as HTMLFormElement);
  // No value is stored, only whether each was empty before.
  const names = standingEdits().flatMap(([element, { before }]) =>
    formOf(element) === target ? [[element.getAttribute("name"), before === ""]] : [],
  );
  if (method !== "post" || defaultPrevented) return;
  inStorage(currentTarget as Window, (storage) => storage.setItem(postKey, JSON.stringify([action, names])));
}

/**
 * A server that refuses a post answers with the form again, and what was typed is then in its markup. Some do that with
 * the status 200, and so do some that have saved it.
 */
function noteSentBack(view: Window): void {
  const visit = view.performance.getEntriesByType?.("navigation")[0] as PerformanceNavigationTiming | undefined;
  const [action, names]: [string?, [string, boolean][]?] =
    inStorage(view, (storage) => JSON.parse(storage.getItem(postKey) ?? "")) ?? [];
  const wasEmpty = new Map(names);
  inStorage(view, (storage) => storage.removeItem(postKey));
  const answersPost = action === view.location.href && !visit?.redirectCount;
  const outcome = visit && visit.responseStatus >= 400 ? "refused" : "unseen";
  if (!answersPost && outcome !== "refused") return;
  for (const control of view.document.querySelectorAll<HTMLInputElement>("[method=post] [name]:not([type=hidden])")) {
    const [element = control] = groupOf(control);
    const content = contentOf(element);
    const isTheirs = answersPost ? wasEmpty.has(control.name) : control.matches(":read-write");
    const before = answersPost && !wasEmpty.get(control.name) ? null : "";
    // An empty field in a page that reports no error is that of a new form.
    if (isTheirs && (content || outcome === "refused"))
      edits().set(element, { before, entered: content, isSentBack: true, sent: { content, outcome } });
  }
}

/** Storage may be blocked, and the page then does without. */
function inStorage<Value>(view: Window, use: (storage: Storage) => Value): Value | undefined {
  try {
    return use(view.sessionStorage);
  } catch {
    return;
  }
}
