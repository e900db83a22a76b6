// A template may number its rows by their place, as in lines[2].qty. When rows come and go, such a name or id passes
// to another record, and what the person has typed must not go with it.

import { unshadowed } from "../../page/unshadowed.ts";
import { mostAlike, ownersOfMarks, ownMarks } from "./match.ts";
import { sentAs } from "./sent.ts";

/** Returns the parts of a region in which the person has changed something whose number may now be another record's. */
export function renumbered(shown: Element, fresh: Element, changed: Set<Node>): Element[] {
  const parts: Element[] = [];
  for (const element of [shown, ...within(shown, "*")].filter((each) => changed.has(each))) {
    if (element instanceof HTMLFormElement && hasOtherHiddenValues(element, fresh)) parts.push(element);
    const list = flatListAround(element);
    if (list && `${repeatedValues(list, sentAs(shown))}` !== `${repeatedValues(list, fresh)}`) parts.push(list);
    for (const attribute of element === shown ? [] : ["id", "name"]) {
      const label = unshadowed(element).getAttribute(attribute) ?? "";
      if (!/\d/.test(label)) continue;
      const [olds, news] = [rowsLike(label, attribute, shown), rowsLike(label, attribute, fresh)];
      const [old, now] = [olds.get(label), news.get(label)];
      if (!old || !(resemblesAnother(old, olds, now, news) || (now && resemblesAnother(now, news, old, olds))))
        continue;
      parts.push((old !== shown && unshadowed(old).parentElement) || shown);
    }
  }
  return parts;
}

function within(root: Element, selector: string): Element[] {
  return [...unshadowed(root).querySelectorAll(selector)];
}

function hiddenInputs(root: Element): HTMLInputElement[] {
  return within(root, "input[type=hidden]") as HTMLInputElement[];
}

/**
 * Returns the list that a control is in, if that has no element around each row. Several controls then have one name, and
 * only their order says which hidden input, and so which record, each belongs to.
 */
function flatListAround(control: Element): Element | undefined {
  if (!unshadowed(control).matches("input:not([type=radio],[type=checkbox]),select,textarea")) return;
  const list = control.closest(":has(input[type=hidden])");
  const namesakes = list ? within(list, `[name="${CSS.escape(control.getAttribute("name") ?? "")}"]`) : [];
  return list && namesakes.length > 1 ? list : undefined;
}

/** Returns the values that root has for the hidden inputs which a list repeats, such as each row's ID. */
function repeatedValues(list: Element, root: Element): string[] {
  const byName = Map.groupBy(hiddenInputs(list), ({ name }) => name);
  return hiddenInputs(root).flatMap(({ name, value }) => (byName.get(name)?.[1] ? value : []));
}

function hasOtherHiddenValues(form: HTMLFormElement, fresh: Element): boolean {
  const hidden = (root: Element) => hiddenInputs(root).filter(({ name }) => /\d/.test(name));
  const now = new Set(hidden(fresh).map(({ name, value }) => `${name}=${value}`));
  return hidden(sentAs(form)).some(({ name, value }) => !now.has(`${name}=${value}`));
}

/** For each label that differs from this one only in its numbers, the largest element that has it and no other. */
type Rows = Map<string, Element>;

function rowsLike(label: string, attribute: string, root: Element): Rows {
  const pattern = (text: string) => text.replace(/\d+/g, "0");
  const labelsIn = new Map<Element, Set<string>>();
  for (const element of within(root, `[${attribute}]`)) {
    const own = unshadowed(element).getAttribute(attribute) ?? "";
    if (pattern(own) !== pattern(label)) continue;
    for (let outer: Element | null = element; outer; outer = outer === root ? null : unshadowed(outer).parentElement)
      labelsIn.set(outer, (labelsIn.get(outer) ?? new Set<string>()).add(own));
  }
  return new Map([...labelsIn].flatMap(([row, [only, other]]) => (only && !other ? [[only, row] as const] : [])));
}

/** Reports whether a row, by all but its names and ids, is more like some other row than like its namesake. */
function resemblesAnother(row: Element, siblings: Rows, namesake: Element | undefined, others: Rows): boolean {
  const content = ownMarks(row, ownersOfMarks([...siblings.values()])).filter((mark) => !/^(id|name)=/.test(mark));
  return (mostAlike(content, ownersOfMarks([...others.values()]), namesake) ?? namesake) !== namesake;
}
