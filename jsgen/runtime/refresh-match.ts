// Finds, among an element's fresh children, the new version of each child that is shown.

import { unshadowed } from "./unshadowed.ts";

/** Returns an element's id. Any other node has none. */
export function idOf(node: Node): string {
  return node instanceof Element ? unshadowed(node).id : "";
}

/**
 * Returns the shown node for each fresh one that has one. It is given those with no id. A node is paired if it has not
 * changed, is the only one of its kind, or is held for the person and can be recognised. Any other is drawn anew.
 */
export function counterparts(shown: Node[], fresh: Node[], held: Set<Node>, changed: Set<Node>): Map<Node, Node> {
  const pairs = new Map<Node, Node>();
  const freshByKind = Map.groupBy(fresh, kindOf);
  for (const [kind, olds] of Map.groupBy(shown, kindOf)) {
    const news = freshByKind.get(kind) ?? [];
    const keyOf = olds.length === 1 && news.length === 1 ? () => kind : markupOf;
    const unchanged = Map.groupBy(news, keyOf);
    const left = olds.filter((old) => {
      const same = unchanged.get(keyOf(old))?.shift();
      return !(same && pairs.set(same, old));
    });
    for (const old of left.filter((node) => held.has(node))) {
      const free = news.filter((node) => !pairs.has(node));
      // Going by position could put what was typed about one record beside another.
      const inItsPlace = !changed.has(old) && olds.length === news.length ? news[olds.indexOf(old)] : undefined;
      const found = mostAlike(old, olds, free) ?? free.find((node) => node === inItsPlace);
      if (found) pairs.set(found, old);
    }
  }
  return pairs;
}

export function kindOf(node: Node): string {
  if (!(node instanceof Element)) return node.nodeName;
  const element = unshadowed(node);
  const choice = element.matches("option,[type=checkbox],[type=radio]") && (node as HTMLOptionElement).value;
  return JSON.stringify([element.nodeName, element.getAttribute("name"), element.getAttribute("type"), choice]);
}

function markupOf(node: Node): string {
  return node instanceof Element ? unshadowed(node).outerHTML : (node.nodeValue ?? "");
}

/** Returns the candidate that has most of what tells a node from its siblings, if any has some. */
function mostAlike(node: Node, siblings: Node[], candidates: Node[]): Node | undefined {
  const common = new Set(siblings.filter((other) => other !== node).flatMap(marksOf));
  const own = new Set(marksOf(node).filter((mark) => !common.has(mark)));
  const scores = candidates.map((candidate) => new Set(marksOf(candidate).filter((mark) => own.has(mark))).size);
  return candidates[scores.indexOf(Math.max(1, ...scores))];
}

/** Lists the texts, names and addresses within a node. */
function marksOf(node: Node): string[] {
  if (!(node instanceof Element)) return [node.nodeValue?.trim() ?? ""];
  const element = unshadowed(node);
  const own = ["id", "name", "value", "href", "action"].map((name) => element.getAttribute(name));
  return [JSON.stringify(own), ...[...element.childNodes].flatMap(marksOf)];
}
