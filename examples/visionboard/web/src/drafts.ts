// The one rule for every form: what is typed is a draft, which this browser keeps until it is saved or discarded.

import { draftKeys, isReplaced, load, store } from "./storage.ts";

export type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

export interface Draft {
  /** By their ids, the values of the edited controls and of those that say what each began from. */
  values: Record<string, string>;
  /** The form's token, once it has been sent with no answer. The server runs a token only once. */
  once?: string;
  /** When that was, unless the person has typed since. */
  sentAt?: number;
}

/** For how many milliseconds a page takes up a send that a reload or a sign-in has cut short. */
const resumeWithin = 600_000;

export function fieldsOf(within: ParentNode): Control[] {
  return [...within.querySelectorAll<Control>("[data-saves] :is(input,select,textarea)[id]:not([type=hidden])")];
}

/** Returns the hidden control that has the value which the person began from, if the field edits one. */
export function wasOf(field: Control, page = document): HTMLInputElement | null {
  return page.querySelector(`#${field.id}-was`);
}

export function onceOf(form: HTMLFormElement): HTMLInputElement {
  return form.elements.namedItem("webmcp-once") as HTMLInputElement;
}

export function isEdited(field: Control): boolean {
  if (field instanceof HTMLSelectElement)
    return field.value !== (field.querySelector<HTMLOptionElement>("[selected]") ?? field[0])?.getAttribute("value");
  return (
    field.value !== (field instanceof HTMLInputElement ? field.defaultValue.replaceAll("\n", "") : field.defaultValue)
  );
}

export function hasEdits(within: ParentNode): boolean {
  return fieldsOf(within).some(isEdited);
}

/** The forms that were sent, and have had no answer. */
export const unanswered = new WeakSet<HTMLFormElement>();

export function keepDraft(form: HTMLFormElement, sentAt?: number): void {
  const edited = fieldsOf(form).filter((field) => isEdited(field) && field.type !== "file");
  // A list with no saved value is kept as it is shown, since its first choice may be another later.
  const lists = fieldsOf(form).filter((field) => field instanceof HTMLSelectElement && !wasOf(field));
  const controls = [...edited, ...lists, ...edited.flatMap((field) => wasOf(field) ?? [])];
  const draft: Draft = { values: Object.fromEntries(controls.map(({ id, value }) => [id, value])) };
  if (unanswered.has(form)) Object.assign(draft, { once: onceOf(form).value, sentAt });
  try {
    store(form, edited.length && !form.closest(".danger") ? JSON.stringify(draft) : null);
  } catch {
    // With nowhere to keep it, the person is asked before it is lost.
    window.onbeforeunload = (event) => hasEdits(document) && event.preventDefault();
    const dialog = form.closest("dialog");
    if (dialog) dialog.oncancel = (event) => hasEdits(dialog) && event.preventDefault();
  }
}

function restore(form: HTMLFormElement): void {
  const { values, once, sentAt = 0 }: Draft = JSON.parse(load(form) ?? '{"values":{}}');
  if (!Object.keys(values).length) return;
  for (const control of form.querySelectorAll<Control>("[id][name]"))
    control.value = values[control.id] ?? control.value;
  if (!hasEdits(form)) {
    // It has been saved by now.
    form.reset();
    return;
  }
  if (once) {
    unanswered.add(form);
    onceOf(form).value = once;
  }
  const notice = document.querySelector<HTMLTemplateElement>("#restored")?.content.cloneNode(true);
  if (Date.now() - sentAt < resumeWithin) form.requestSubmit();
  else form.querySelector(".problem")?.replaceChildren(notice ?? "");
}

/** Readies the forms for a redraw from a fresh copy of the page, which knows nothing of what was typed or refused. */
export function keepInStep(page: Document): void {
  for (const form of document.querySelectorAll<HTMLFormElement>("form[data-saves]:not([aria-busy=true])")) {
    if (unanswered.has(form))
      page.querySelector(`#${form.id} [name=webmcp-once]`)?.setAttribute("value", onceOf(form).value);
    for (const problem of form.querySelectorAll(".problem"))
      page.getElementById(problem.id)?.replaceWith(problem.cloneNode(true));
    // The hidden controls of an edited form stay as they are, but an untouched field follows the page, and so must its own.
    for (const field of fieldsOf(form).filter((each) => !isEdited(each))) {
      const [was, now] = [wasOf(field), wasOf(field, page)];
      if (was && now) was.value = now.value;
    }
  }
}

/** Whoever has the browser after a sign-out must not find the drafts. */
function discardAll(event: Event): void {
  const keys = draftKeys();
  if (keys.length && !confirm("Sign out, and discard what you have typed and not saved?")) event.preventDefault();
  else for (const key of keys) localStorage.removeItem(key);
}

export function setUpDrafts(): void {
  document.querySelector(".account")?.addEventListener("submit", discardAll);
  // Another tab may have begun from this one's draft, and typed over it.
  addEventListener("storage", () => {
    for (const form of document.forms) if (isReplaced(form)) keepDraft(form);
  });
  for (const type of ["input", "reset"]) {
    addEventListener(type, ({ target }) => {
      const form = (target as Element).closest<HTMLFormElement>("form[data-saves]");
      // A form is reset only after its event.
      if (form && type === "reset") setTimeout(keepDraft, 0, form);
      else if (form) keepDraft(form);
    });
  }
  for (const form of document.querySelectorAll<HTMLFormElement>("form[data-saves]")) {
    try {
      restore(form);
    } catch {
      // The storage is blocked or damaged, so there is no draft to bring back.
    }
  }
}
