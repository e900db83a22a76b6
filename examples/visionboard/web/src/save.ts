// Sends a form without leaving the page, so that what is typed in the others stays.

import { type Control, fieldsOf, keepDraft, onceOf, unanswered, wasOf } from "./drafts.ts";
import { showUnsaved } from "./notices.ts";
import { accountOf, draw, pageOf, refresh } from "./redraw.ts";

/** Replaces all that a form says with one message. */
function say(form: HTMLFormElement, message = ""): void {
  if (message && !form.isConnected) showUnsaved(form, message);
  for (const problem of form.querySelectorAll(".problem")) problem.replaceChildren();
  if (message) form.querySelector(".problem")?.append(message);
  form.querySelector(".problem:not(:empty)")?.scrollIntoView({ block: "nearest" });
}

/** The server has answered, so the next try is a new call. */
function renew(form: HTMLFormElement): void {
  unanswered.delete(form);
  onceOf(form).value = crypto.getRandomValues(new Uint32Array(4)).join("-");
}

async function save(form: HTMLFormElement): Promise<void> {
  const [data, sent] = [new FormData(form), new Map(fieldsOf(form).map((field) => [field, field.value]))];
  const body = form.enctype === "multipart/form-data" ? data : new URLSearchParams([...data] as string[][]);
  unanswered.add(form);
  keepDraft(form, Date.now());
  const response = await fetch(form.action, { method: "POST", body }).catch(() => undefined);
  const page = response && (await pageOf(response).catch(() => undefined));
  form.ariaBusy = null;
  if (response?.status === 401)
    return location.assign(`/signin?ended&next=${encodeURIComponent(location.pathname + location.search)}`);
  if (!response || !page || !accountOf(page))
    return say(form, "The server did not answer, so this may not be saved. It is safe to try again.");

  renew(form);
  if (!response.redirected) {
    say(form, page.querySelector(`#${form.id}-problem:not(:empty), #notice`)?.textContent ?? "That was not saved.");
    for (const conflict of page.querySelectorAll(`#${form.id} .conflict`))
      form.querySelector(`#${conflict.id}`)?.replaceWith(conflict);
  } else if ([...sent].some(([field, value]) => field.value !== value)) {
    say(form, "Saved as it was when you sent it. What you have typed since is not saved yet.");
    for (const [field, value] of sent) beginFrom(field, value);
  } else {
    // A deleted record takes its drafts with it.
    for (const each of form.closest("#removal")?.closest("dialog")?.querySelectorAll("form") ?? [form]) each.reset();
    form.closest("details")?.removeAttribute("open");
    keepDraft(form);
    if (form.isConnected) return draw(page);
  }
  keepDraft(form);
  await refresh();
}

/** Makes a value that has just been saved the one that the field's later typing changes. */
function beginFrom(field: Control, value: string): void {
  const [was, shown] = [wasOf(field), field.value];
  if (!was) return;
  was.value = `${field.name}=${value}`;
  if (field instanceof HTMLSelectElement)
    for (const option of field.options) option.defaultSelected = option.value === value;
  else field.defaultValue = value;
  if (field.value !== shown) field.value = shown;
}

/** Any form that is on its way shows that it is busy, and cannot be sent again. */
export function setUpForms(): void {
  addEventListener("submit", (event) => {
    const form = event.target as HTMLFormElement;
    if (form.method === "dialog" || event.defaultPrevented) return;
    const [wasBusy, saves] = [form.ariaBusy === "true", form.hasAttribute("data-saves")];
    if (wasBusy || saves) event.preventDefault();
    form.ariaBusy = "true";
    if (saves && !wasBusy) save(form);
  });
  addEventListener("reset", ({ target }) => say(target as HTMLFormElement));
  // The second click of a double click was meant for the form as it was before the first.
  addEventListener(
    "click",
    (event) => event.detail > 1 && (event.target as Element).closest("[data-saves] button") && event.preventDefault(),
  );
}
