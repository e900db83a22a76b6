// Makes an element look like a fresh copy of itself, holding on to the elements that have a person's state.

import { counterparts, idOf, kindOf } from "./refresh-match.ts";
import { unsentEdits } from "./typing.ts";
import { unshadowed } from "./unshadowed.ts";

type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

interface Drawing {
  /** The controls that differ from their markup, and the editable elements that the person has changed. */
  edited: Element[];
  /** Those, with every element around them. */
  changed: Set<Node>;
  /** Those, and whatever is focused, selected, scrolled or can be opened, with every element around them. */
  held: Set<Node>;
  /** The shown elements whose id is in the fresh copy too. They are kept wherever they move. */
  byID: Map<string, Element>;
}

export function redrawFrom(shown: Element, fresh: Element): void {
  const all = [shown, ...unshadowed(shown).querySelectorAll("*")];
  const edited = [...all.filter(isChangedControl), ...unsentEdits().filter((each) => each.isContentEditable)];
  const ticked = edited.filter((each): each is HTMLInputElement => each.matches(":checked"));
  const offsets = new Map(
    all.map((each) => [each, offsetOf(each)] as const).filter(([, { top, left }]) => top || left),
  );
  const inUse = [...offsets.keys(), ...unshadowed(shown).querySelectorAll("details,dialog,[popover]")];
  const focused = document.activeElement as HTMLElement | null;
  const freshIDs = new Set([...unshadowed(fresh).querySelectorAll("[id]")].map(idOf));
  update(shown, fresh, {
    edited,
    changed: withAncestors(edited),
    held: withAncestors([...edited, ...inUse, focused, getSelection()?.anchorNode]),
    byID: new Map(all.filter((each) => idOf(each) && freshIDs.has(idOf(each))).map((each) => [idOf(each), each])),
  });
  // The server may have ticked another radio button, and an element that has moved loses its focus and its offsets.
  for (const control of ticked) control.checked = true;
  if (focused && focused !== document.activeElement) unshadowed(focused).focus({ preventScroll: true });
  for (const [element, offset] of offsets) unshadowed(element).scrollTo({ ...offset, behavior: "instant" });
}

function offsetOf(element: Element): { top: number; left: number } {
  return { top: unshadowed(element).scrollTop, left: unshadowed(element).scrollLeft };
}

function withAncestors(nodes: (Node | null | undefined)[]): Set<Node> {
  const found = new Set<Node>();
  for (let node of nodes) for (; node && !found.has(node); node = unshadowed(node).parentNode) found.add(node);
  return found;
}

/** Reports whether a control holds something other than what resetting its form would give it. */
function isChangedControl(element: Element): element is Control {
  if (!unshadowed(element).matches("input:not([type=hidden]),select,textarea")) return false;
  const [form, pristine] = [document.createElement("form"), element.cloneNode(true) as Control];
  form.append(pristine);
  HTMLFormElement.prototype.reset.call(form);
  return contentOf(pristine) !== contentOf(element as Control);
}

function contentOf(control: Control): string {
  if (control instanceof HTMLSelectElement) return `${[...control.options].map((option) => option.selected)}`;
  return `${control.value} ${(control as HTMLInputElement).checked}`;
}

function update(shown: Node, fresh: Node, drawing: Drawing): void {
  if (!(shown instanceof Element && fresh instanceof Element)) {
    if (shown.nodeValue !== fresh.nodeValue) shown.nodeValue = fresh.nodeValue;
    return;
  }
  const element = unshadowed(shown);
  if (element.isEqualNode(fresh) || mustStay(shown, drawing)) return;
  if (shown instanceof HTMLSelectElement) {
    updateSelect(shown, fresh as HTMLSelectElement, drawing);
    return;
  }
  updateAttributes(shown, fresh, drawing);
  updateChildren(shown, fresh, drawing);
  // Once a control has been typed in, even back to what it was, it no longer follows its markup by itself.
  if (element.matches("input,textarea") && !drawing.changed.has(shown) && isChangedControl(shown)) {
    const control = shown as HTMLInputElement;
    if (/checkbox|radio/.test(control.type)) control.checked = control.defaultChecked;
    else control.value = control.defaultValue;
  }
}

function mustStay(shown: Element, { edited, changed }: Drawing): boolean {
  const element = unshadowed(shown as HTMLElement);
  if (element.matches("script,form:is([aria-busy=true],[data-webmcp-review])")) return true;
  // A form's hidden controls say which record, and which version of it, the typing began from.
  const { form } = shown as HTMLInputElement;
  if (element.matches("input[type=hidden]")) return !!form && changed.has(form);
  return element.isContentEditable && edited.includes(shown);
}

function updateAttributes(shown: Element, fresh: Element, { changed }: Drawing): void {
  const [element, model] = [unshadowed(shown), unshadowed(fresh)];
  const kept = ["open", "nonce"];
  if (changed.has(shown)) kept.push("action");
  // The bundle has taken this form's tool over from the browser.
  if (element.getAttribute("data-webmcp-form") === model.getAttribute("toolname"))
    kept.push("data-webmcp-form", "toolname");
  for (const name of new Set([...element.getAttributeNames(), ...model.getAttributeNames()])) {
    const value = model.getAttribute(name);
    if (kept.includes(name) || value === element.getAttribute(name)) continue;
    try {
      if (value === null) element.removeAttribute(name);
      else element.setAttribute(name, value);
    } catch {
      // Trusted Types refuses an attribute that holds script. The rest of the page is still drawn.
    }
  }
}

function updateChildren(shown: Element, fresh: Element, drawing: Drawing): void {
  const parent = unshadowed(shown);
  const [olds, news] = [[...parent.childNodes], [...unshadowed(fresh).childNodes]];
  const withoutID = (nodes: Node[]) => nodes.filter((node) => !idOf(node));
  const pairs = counterparts(withoutID(olds), withoutID(news), drawing.held, drawing.changed);
  for (const node of news) {
    const old = drawing.byID.get(idOf(node));
    if (!old || kindOf(old) !== kindOf(node) || unshadowed(old).contains(shown)) continue;
    drawing.byID.delete(idOf(node));
    pairs.set(node, old);
  }
  const paired = new Set(pairs.values());
  const orphans = new Set<Node>(olds.filter((old) => !paired.has(old) && wouldLoseEdits(old, drawing)));
  for (const old of olds) if (!paired.has(old) && !orphans.has(old)) parent.removeChild(old);

  let next: Node | null = parent.firstChild;
  for (const node of news) {
    while (next && orphans.has(next)) next = unshadowed(next).nextSibling;
    const old = pairs.get(node);
    // A new element is built up child by child if one that is shown is to move into it.
    const placed = old ?? (hasShownElements(node, drawing) ? unshadowed(node).cloneNode() : node);
    const canMove = "moveBefore" in Element.prototype && parent.isConnected && old && unshadowed(old).isConnected;
    if (placed !== next) parent[canMove ? "moveBefore" : "insertBefore"](placed, next);
    if (placed !== node) update(placed, node, drawing);
    next = unshadowed(placed).nextSibling;
  }
}

function hasShownElements(node: Node, { byID }: Drawing): boolean {
  return node instanceof Element && [...unshadowed(node).querySelectorAll("[id]")].some((each) => byID.has(idOf(each)));
}

/** Reports whether a node has a change of the person's that is not moving elsewhere. Such a node is never removed. */
function wouldLoseEdits(node: Node, { edited, changed, byID }: Drawing): boolean {
  if (!changed.has(node)) return false;
  const moving = [...byID.values()].filter((each) => unshadowed(node).contains(each)).map(unshadowed);
  return edited.some((each) => unshadowed(node).contains(each) && !moving.some((outer) => outer.contains(each)));
}

/** The lists in which an option is marked as the default only because it was first when the person saw it. */
const pinned = new WeakSet<HTMLSelectElement>();

/** A list keeps the person's choice. With no choice of theirs or the server's, it keeps what it has been showing. */
function updateSelect(shown: HTMLSelectElement, fresh: HTMLSelectElement, drawing: Drawing): void {
  const chosen = new Map([...shown.selectedOptions].map((option) => [option.value, option.text]));
  const hadDefault = !pinned.delete(shown) && shown.querySelector("[selected]");
  const offered = new Set([...fresh.options].map(({ value }) => value));
  const isPersons = drawing.changed.has(shown);
  for (const [value, text] of isPersons ? chosen : []) if (!offered.has(value)) fresh.append(new Option(text, value));
  updateAttributes(shown, fresh, drawing);
  updateChildren(shown, fresh, drawing);
  const options = [...shown.options];
  for (const option of options) option.selected = isPersons ? chosen.has(option.value) : option.defaultSelected;
  const wasShowing = options.find(({ value }) => chosen.has(value));
  if (isPersons || hadDefault || shown.querySelector("[selected]") || !wasShowing || wasShowing.selected) return;
  wasShowing.defaultSelected = true;
  wasShowing.selected = true;
  pinned.add(shown);
}
