// Builds elements. A string is always a text node, so what callers sent is never read as markup.

export type Child = Node | string | false | undefined;
export type Tone = "" | "good" | "caution" | "bad";

export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  fill(element, ...children);
  return element;
}

export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...children.filter((child): child is Node | string => !!child));
}

export const box = (className: string, ...children: Child[]): HTMLElement => h("div", { className }, ...children);
export const badge = (text: string, tone: Tone = ""): HTMLElement => h("span", { className: `badge ${tone}` }, text);
export const note = (text: string, tone: Tone = ""): HTMLElement => h("p", { className: `note ${tone}` }, text);
export const faint = (text: string): HTMLElement => h("span", { className: "faint" }, text);
export const code = (text: string): HTMLElement => h("code", {}, text);
export const pre = (text: string): HTMLElement => h("pre", {}, text);

export function section(title: string, ...children: Child[]): HTMLElement {
  return h("section", {}, h("h3", {}, title), ...children);
}

export function folded(title: string, ...children: Child[]): HTMLElement {
  return h("details", {}, h("summary", {}, title), ...children);
}

export function table(headings: string[], rows: Child[][][]): HTMLElement {
  const head = h("tr", {}, ...headings.map((heading) => h("th", {}, heading)));
  return h("table", {}, head, ...rows.map((cells) => h("tr", {}, ...cells.map((cell) => h("td", {}, ...cell)))));
}

/** Returns a list of links with a search box above it, which also applies to the rows that are added later. */
export function searchableList(label: string): { element: HTMLElement; rows: HTMLElement; filter(): void } {
  const rows = box("rows");
  const filter = (): void => {
    for (const row of rows.querySelectorAll("a")) {
      row.hidden = !row.textContent?.toLowerCase().includes(search.value.trim().toLowerCase());
    }
  };
  const search = h("input", { type: "search", placeholder: label, ariaLabel: label, oninput: filter });
  return { element: box("list", search, rows), rows, filter };
}

export function markCurrent(links: ParentNode, hash: string): void {
  for (const link of links.querySelectorAll("a")) link.ariaCurrent = link.hash === hash ? "page" : null;
}

export function bytes(count: number): string {
  return count < 1000 ? `${Math.round(count)} B` : `${(count / 1000).toFixed(1)} kB`;
}
