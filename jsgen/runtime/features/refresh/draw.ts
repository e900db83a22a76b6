// Makes in an element the changes that the server has made to it, and keeps those of the person and of scripts.

import { groupOf } from "../../page/edits.ts";
import { unsavedWork } from "../../page/unsaved.ts";
import { unshadowed } from "../../page/unshadowed.ts";
import { counterparts, idOf, kindOf } from "./match.ts";
import { renumbered } from "./numbered.ts";
import { inOrder, isFragile, placeAfter } from "./order.ts";
import { childrenOf, sentAs, sentChildren, setSentChildren } from "./sent.ts";

type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

/** Matches the attributes that say where a form is sent. */
const addressing = /^(form)?action$|hx-(action|post|put|patch|vals)$/;

interface Drawing {
  /** The elements whose markup is the person's unsaved work: editable ones, and controls that the server sent back. */
  inMarkup: Element[];
  /** Those, the controls that differ from their markup, and their forms, with every element around them. */
  changed: Set<Node>;
  /** Those, and whatever is focused, selected, scrolled or can be opened, with every element around them. */
  held: Set<Node>;
  /** The shown elements whose id is in the fresh copy too. They are kept wherever they move. */
  byID: Map<string, Element>;
  /** The parts that stay as they are until the person is done. */
  frozen: Element[];
  /** The nodes that the server no longer has where they were, each with that parent. They go last, once others have moved out. */
  dropped: Map<Node, Element>;
}

export function redrawFrom(shown: Element, fresh: Element): void {
  const all = [shown, ...unshadowed(shown).querySelectorAll("*")];
  const inMarkup = unsavedWork()
    .filter(({ element, isSentBack }) => element.isContentEditable || isSentBack)
    .flatMap(({ element }) => groupOf(element));
  const edited = [...all.filter(isChangedControl), ...inMarkup];
  const ticked = edited.filter((each): each is HTMLInputElement => each.matches(":checked"));
  const offsets = new Map(
    all.map((each) => [each, offsetOf(each)] as const).filter(([, { top, left }]) => top || left),
  );
  const inUse = [...offsets.keys(), ...unshadowed(shown).querySelectorAll("details,dialog,[popover]")];
  const focused = document.activeElement as HTMLElement | null;
  const freshIDs = new Set([...unshadowed(fresh).querySelectorAll("[id]")].map(idOf));
  const changed = withAncestors([...edited, ...edited.map((each) => (each as Control).form)]);
  const frozen = renumbered(shown, fresh, changed);
  const movable = all.filter(
    (each) => freshIDs.has(idOf(each)) && !frozen.some((part) => part !== each && unshadowed(part).contains(each)),
  );
  const dropped = new Map<Node, Element>();
  update(shown, fresh, {
    inMarkup,
    changed,
    held: withAncestors([...edited, ...inUse, focused, getSelection()?.anchorNode]),
    byID: new Map(movable.filter(idOf).map((each) => [idOf(each), each])),
    frozen,
    dropped,
  });
  const stillChanged = withAncestors(edited);
  for (const [node, parent] of dropped) {
    // One that has a change of the person's stays on record, so that a later refresh removes it.
    if (stillChanged.has(node)) unshadowed(sentAs(parent)).append(sentAs(node));
    else unshadowed(node as ChildNode).remove();
  }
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
  if (unshadowed(sentAs(shown)).isEqualNode(fresh)) return;
  if (!(shown instanceof Element && fresh instanceof Element)) {
    for (const node of [shown, sentAs(shown)]) node.nodeValue = fresh.nodeValue;
    return;
  }
  const element = unshadowed(shown);
  if (mustStay(shown, drawing)) return;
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

function mustStay(shown: Element, { inMarkup, changed, frozen }: Drawing): boolean {
  const element = unshadowed(shown as HTMLElement);
  if (frozen.includes(shown) || element.matches("script,form:is([aria-busy=true],[data-webmcp-review])")) return true;
  // A form's fixed controls say which record, and which version of it, the typing began from.
  if (element.matches("input:is([type=hidden],[readonly])")) return isOfChangedForm(shown, changed);
  return inMarkup.includes(shown);
}

function isOfChangedForm(element: Element, changed: Set<Node>): boolean {
  const { form } = element as Control;
  return !!form && changed.has(form);
}

function updateAttributes(shown: Element, fresh: Element, { changed }: Drawing): void {
  const [element, sent, model] = [unshadowed(shown), unshadowed(sentAs(shown)), unshadowed(fresh)];
  const kept = ["open", "nonce"];
  const isButton = element.matches("button,[type=submit]") && isOfChangedForm(shown, changed);
  if (isButton || (changed.has(shown) && element.matches("form,input,select,textarea")))
    kept.push(...sent.getAttributeNames().filter((name) => addressing.test(name) || (isButton && name === "value")));
  // The bundle has taken this form's tool over from the browser.
  if (element.getAttribute("data-webmcp-form") === model.getAttribute("toolname"))
    kept.push("data-webmcp-form", "toolname");
  for (const name of new Set([...sent.getAttributeNames(), ...model.getAttributeNames()])) {
    const value = model.getAttribute(name);
    if (kept.includes(name) || value === sent.getAttribute(name)) continue;
    const scriptsClasses = [...element.classList].filter((each) => !sent.classList.contains(each));
    try {
      for (const each of [element, sent]) {
        if (value === null) each.removeAttribute(name);
        else each.setAttribute(name, value);
      }
      if (name === "class" && scriptsClasses.length) element.classList.add(...scriptsClasses);
    } catch {
      // Trusted Types refuses an attribute that holds script. The rest of the page is still drawn.
    }
  }
}

function updateChildren(shown: Element, fresh: Element, drawing: Drawing): void {
  const news = childrenOf(fresh);
  const [olds, pairs] = pairChildren(shown, news, drawing);
  for (const old of olds) drawing.dropped.set(old, shown);
  const wanted = new Set(news.flatMap((node) => pairs.get(node) ?? []));
  const [ownChildren, steady] = [new Set(olds), inOrder(shown, [...wanted])];
  const children: Node[] = [];
  let previous: Node | undefined;
  for (const node of news) {
    let old = pairs.get(node);
    const wasMovedByScript = old && ownChildren.has(old) && unshadowed(old).parentNode !== shown;
    let stays = old && (wasMovedByScript || steady.has(old));
    if (old && !stays && isFragile(old)) {
      stays = drawing.changed.has(old);
      if (!stays) old = undefined;
    }
    // A new element is built up child by child if one that is shown is to move into it.
    const child = old ?? (hasShownElements(node, drawing) ? unshadowed(node).cloneNode() : node);
    // Its copy is made before it comes to life.
    sentAs(child);
    children.push(child);
    drawing.dropped.delete(child);
    if (!stays) placeAfter(shown, child, previous, wanted);
    if (!stays || steady.has(child)) previous = child;
  }
  setSentChildren(shown, children);
  for (const [at, child] of children.entries()) if (child !== news[at]) update(child, news[at] as Node, drawing);
}

/** Returns the children that are the server's to change, and the shown node for each fresh one that has one. */
function pairChildren(shown: Element, news: Node[], { byID, held, changed }: Drawing): [Node[], Map<Node, Node>] {
  const sent = new Set(sentChildren(shown));
  const isSame = (old: Node, node: Node) => unshadowed(sentAs(old)).isEqualNode(node);
  // What a script has removed comes back only if the server changes it.
  const olds = [...sent].filter((old) => unshadowed(old).isConnected || news.some((node) => isSame(old, node)));
  const withoutID = (nodes: Node[]) => nodes.filter((node) => !idOf(node));
  const pairs = counterparts(withoutID(olds), withoutID(news), held, changed);
  const ownByID = new Map(olds.filter((old) => !unshadowed(old).isConnected).map((old) => [idOf(old), old]));
  for (const node of news.filter(idOf)) {
    const old = byID.get(idOf(node)) ?? ownByID.get(idOf(node));
    if (!old || kindOf(sentAs(old)) !== kindOf(node) || unshadowed(old).contains(shown)) continue;
    byID.delete(idOf(node));
    pairs.set(node, old);
  }
  // What a script has added stays, unless the server now sends its like, as when both have drawn a new row.
  const [unpaired, paired] = [news.filter((node) => !pairs.has(node)), new Set(pairs.values())];
  const kinds = new Set(unpaired.map(kindOf));
  const added = childrenOf(shown).filter((old) => !sent.has(old) && !paired.has(old) && kinds.has(kindOf(old)));
  for (const [node, old] of counterparts(withoutID(added), withoutID(unpaired), held, changed)) pairs.set(node, old);
  return [[...olds, ...added], pairs];
}

function hasShownElements(node: Node, { byID }: Drawing): boolean {
  return node instanceof Element && [...unshadowed(node).querySelectorAll("[id]")].some((each) => byID.has(idOf(each)));
}

/** A list keeps the person's choice. With no choice of theirs or the server's, it keeps what it has been showing. */
function updateSelect(shown: HTMLSelectElement, fresh: HTMLSelectElement, drawing: Drawing): void {
  const chosen = new Map([...shown.selectedOptions].map((option) => [option.value, option.text]));
  const hadDefault = sentAs(shown).querySelector("[selected]");
  const offered = new Set([...fresh.options].map(({ value }) => value));
  const isPersons = drawing.changed.has(shown);
  for (const [value, text] of isPersons ? chosen : []) if (!offered.has(value)) fresh.append(new Option(text, value));
  updateAttributes(shown, fresh, drawing);
  const dropped = new Map<Node, Element>();
  updateChildren(shown, fresh, { ...drawing, dropped });
  for (const node of dropped.keys()) (node as ChildNode).remove();
  const options = [...shown.options];
  for (const option of options) option.defaultSelected = sentAs(option).defaultSelected;
  for (const option of options) option.selected = isPersons ? chosen.has(option.value) : option.defaultSelected;
  const wasShowing = options.find(({ value }) => chosen.has(value));
  if (isPersons || hadDefault || sentAs(shown).querySelector("[selected]") || !wasShowing || wasShowing.selected)
    return;
  // Marked as the default, it does not look like a change of the person's.
  wasShowing.defaultSelected = true;
  wasShowing.selected = true;
}
