export function byId<Found extends HTMLElement = HTMLElement>(id: string): Found {
  const found = document.getElementById(id);
  if (!found) throw Error(`The page has no #${id}.`);
  return found as Found;
}

/** Makes an element. Strings become text nodes, so nothing that an agent sends is ever markup. */
export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function button(onclick: () => unknown, ...children: (Node | string)[]): HTMLButtonElement {
  return make("button", { type: "button", onclick }, ...children);
}

/** A second submission is dropped while the first is under way, so a double click is one move. */
export function onSubmit(form: HTMLElement, submit: () => unknown): void {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy === "true") return;
    form.ariaBusy = "true";
    try {
      await submit();
    } finally {
      form.ariaBusy = "false";
    }
  });
}

const drawn = new WeakMap<Element, string>();

/** Redraws only when the data has changed, so that focus and selection stay where they are. */
export function fill<Data>(parent: Element, data: Data, draw: (data: Data) => (Node | string)[]): void {
  const key = JSON.stringify(data);
  if (drawn.get(parent) === key) return;
  drawn.set(parent, key);
  parent.replaceChildren(...draw(data));
}

export const stillness: MediaQueryList = matchMedia("(prefers-reduced-motion: reduce)");

export function sleep(milliseconds: number): Promise<void> {
  return new Promise((resume) => setTimeout(resume, milliseconds));
}

/** A beat in an animation, which is no time at all where no one would see it. */
export async function beat(milliseconds: number): Promise<void> {
  if (!stillness.matches && !document.hidden) await sleep(milliseconds);
}

/** The static site names the game's WebAssembly in this tag. A page from the server has none. */
export const engineTag: HTMLMetaElement | null = document.querySelector('meta[name="engine"]');
export const isStandalone: boolean = engineTag !== null;
