// Sends a form without leaving the page, so that what is typed in the others stays.

import { accountOf, draw, pageOf, refresh } from "./redraw.ts";

function say(form: HTMLFormElement, problem: string): void {
  const line = form.querySelector(".problem");
  line?.replaceChildren(problem);
  if (problem) line?.scrollIntoView({ block: "nearest" });
}

function bodyOf(form: HTMLFormElement): BodyInit {
  const data = new FormData(form);
  if (form.enctype === "multipart/form-data") return data;
  return new URLSearchParams([...data].map(([name, value]) => [name, `${value}`]));
}

/** The person has been told of the refusal, so the next try is a new call, against what is saved now. */
function showRefusal(form: HTMLFormElement, page: Document): void {
  const problem = page.querySelector(`#${form.id} .problem:not(:empty), #notice`);
  for (const fresh of page.querySelectorAll<HTMLInputElement>(`#${form.id} [type=hidden]:not([name^=shown-])`)) {
    form.querySelector(`[name="${fresh.name}"]`)?.setAttribute("value", fresh.value);
  }
  say(form, problem?.textContent ?? "That was not saved.");
  refresh();
}

async function save(form: HTMLFormElement): Promise<void> {
  const response = await fetch(form.action, { method: "POST", body: bodyOf(form) }).catch(() => undefined);
  const page = response && (await pageOf(response).catch(() => undefined));
  if (response?.status === 401) return form.submit(); // The sign-in page carries what was typed.
  form.ariaBusy = null;
  if (!response || !page || !accountOf(page)) {
    return say(form, "The server did not answer, so this may not be saved. It is safe to try again.");
  }
  if (!response.redirected) return showRefusal(form, page);
  form.reset();
  say(form, "");
  draw(page);
}

/** Any form that is on its way shows that it is busy, and cannot be sent again. */
export function setUpForms(): void {
  addEventListener("submit", (event) => {
    const form = event.target as HTMLFormElement;
    if (form.method === "dialog") return;
    const [wasBusy, saves] = [form.ariaBusy === "true", form.hasAttribute("data-saves")];
    if (wasBusy || saves) event.preventDefault();
    form.ariaBusy = "true";
    if (saves && !wasBusy) save(form);
  });
}
