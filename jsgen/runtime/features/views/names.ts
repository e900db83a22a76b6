import { warnOnce } from "../../page/document.ts";
import { capped, tidy } from "../../page/label.ts";
import { isOutOfUse } from "../../page/scopes.ts";
import { unshadowed } from "../../page/unshadowed.ts";

export const viewSelector = "[data-webmcp-opens]";

/** An element that leads to some scopes. */
export interface View {
  element: HTMLElement;
  scopes: string[];
  /** The element's accessible name, whole. */
  label: string;
  /** What an agent calls it: short, and unlike any other view's. */
  name: string;
}

/** Returns the page's views, in the order of the document. */
export function findViews(): View[] {
  const views: View[] = [];
  const destinations = new Set<string>();
  for (const element of document.querySelectorAll<HTMLElement>(viewSelector)) {
    if (element.matches(":disabled") || element.closest("[aria-disabled=true]") || isOutOfUse(element)) continue;
    if (leavesOrigin(element)) {
      warnOnce("An element with data-webmcp-opens leads to another origin, and so is no view.");
      continue;
    }
    const scopes = element.getAttribute("data-webmcp-opens")?.match(/\S+/g) ?? [];
    const label = tidy(accessibleName(element)) || scopes.join(" ") || "View";
    // The same link in a header and a footer is one view. A link to "#" is a script's, and may do anything.
    const address = element.getAttribute("href") ?? "";
    const destination = JSON.stringify([label, scopes, address]);
    if (!/^(#?$|javascript:)/.test(address) && destinations.has(destination)) continue;
    destinations.add(destination);
    views.push({ element, scopes, label, name: capped(label) });
  }
  for (const namesakes of groupBy(views, ({ name }) => folded(name)).values()) {
    if (namesakes.length > 1) addSurroundings(namesakes);
  }
  addNumbers(views);
  return views;
}

/** Reports whether a click would follow a link, or send a form, to another origin. A javascript: link is a button. */
function leavesOrigin(element: HTMLElement): boolean {
  const { form, type } = element as HTMLButtonElement;
  const action =
    form && type === "submit" && (element.getAttribute("formaction") ?? unshadowed(form).getAttribute("action"));
  const address = element.closest("a[href]")?.getAttribute("href") || action;
  if (!address || !URL.canParse(address, document.baseURI)) return false;
  const { origin, protocol } = new URL(address, document.baseURI);
  return protocol !== "javascript:" && origin !== location.origin;
}

/** Erases the differences that do not count when names are compared. */
export function folded(name: string): string {
  return tidy(name).normalize().toLowerCase();
}

/** Tells namesakes apart by the text around each, such as its row's, which stays true when rows are reordered. */
function addSurroundings(namesakes: View[]): void {
  const namesakesWithin = new Map<Element, number>();
  for (const { element } of namesakes) {
    for (let outer = element.parentElement; outer; outer = unshadowed(outer).parentElement) {
      namesakesWithin.set(outer, (namesakesWithin.get(outer) ?? 0) + 1);
    }
  }
  for (const view of namesakes) {
    let row: Element = view.element;
    for (
      let outer = row.parentElement;
      outer && namesakesWithin.get(outer) === 1;
      outer = unshadowed(outer).parentElement
    ) {
      row = outer;
    }
    const text = tidy(textWithin(row, view.element));
    if (text) view.name = `${view.name} (${capped(text, 40)})`;
  }
}

function addNumbers(views: View[]): void {
  const groups = groupBy(views, ({ name }) => folded(name));
  const taken = new Set(groups.keys());
  for (const namesakes of groups.values()) {
    let number = 2;
    for (const view of namesakes.slice(1)) {
      while (taken.has(folded(`${view.name} (${number})`))) number++;
      view.name = `${view.name} (${number})`;
      taken.add(folded(view.name));
    }
  }
}

/** Follows the usual steps of the accessible name's computation, for which a page has no API. */
function accessibleName(element: Element): string {
  const labelledBy = (element.getAttribute("aria-labelledby")?.match(/\S+/g) ?? []).map((id) => {
    const label = document.getElementById(id);
    return label ? ownName(label) : "";
  });
  return labelledBy.join(" ").trim() || ownName(element).trim() || (element.getAttribute("title") ?? "");
}

function ownName(named: Element, except?: Element): string {
  const element = unshadowed(named);
  const buttonText = element.matches("input[type=button],input[type=submit]") && element.getAttribute("value");
  return (
    element.getAttribute("aria-label")?.trim() || element.getAttribute("alt") || buttonText || textWithin(named, except)
  );
}

const unspoken = "[aria-hidden=true],dialog,script,select,style,template,textarea";

function textWithin(element: Element, except?: Element): string {
  let text = "";
  if (element === except) return text;
  for (const child of unshadowed(element).childNodes) {
    if (child instanceof Text) text += child.data;
    if (!(child instanceof Element) || child === except || unshadowed(child).matches(unspoken)) continue;
    const { display } = getComputedStyle(child);
    if (display === "none" && !unshadowed(child).matches("svg title")) continue;
    const gap = display === "inline" && !unshadowed(child).matches("br,img,svg") ? "" : " ";
    text += gap + ownName(child, except) + gap;
  }
  return text;
}

/** This is Map.groupBy, which a unit test in Node 20 lacks. */
export function groupBy(views: View[], keyOf: (view: View) => string): Map<string, View[]> {
  const groups = new Map<string, View[]>();
  for (const view of views) {
    const key = keyOf(view);
    if (!groups.get(key)?.push(view)) groups.set(key, [view]);
  }
  return groups;
}
