// Finds, among an element's fresh children, the new version of each child that is shown.

import { unshadowed } from "../../page/unshadowed.ts";
import { childrenOf, sentAs } from "./sent.ts";

/** Returns an element's id. Any other node has none. */
export function idOf(node: Node): string {
  return node instanceof Element ? unshadowed(node).id : "";
}

/**
 * Returns the shown node for each fresh one that has one. It is given those with no id. A node is paired if the server
 * has not changed it, or it can be recognised. Any other is drawn anew, since its listeners may be about another record.
 */
export function counterparts(shown: Node[], fresh: Node[], held: Set<Node>, changed: Set<Node>): Map<Node, Node> {
  const pairs = new Map<Node, Node>();
  const freshByKind = Map.groupBy(fresh, kindOf);
  for (const [kind, olds] of Map.groupBy(shown, (old) => kindOf(sentAs(old)))) {
    const news = freshByKind.get(kind) ?? [];
    const isRow = olds[0] instanceof Element && unshadowed(olds[0]).matches("li,tr,article");
    const keyOf = olds.length === 1 && news.length === 1 && !isRow ? () => kind : markupOf;
    const unchanged = Map.groupBy(news, keyOf);
    const left = olds.filter((old) => {
      const same = unchanged.get(keyOf(sentAs(old)))?.shift();
      return !(same && pairs.set(same, old));
    });
    if (!left.length) continue;
    const [oldOwners, newOwners] = [ownersOfMarks(olds.map(sentAs)), ownersOfMarks(news)];
    const unknown = left.filter((old) => {
      const own = ownMarks(sentAs(old), oldOwners);
      const found = mostAlike(own.some(isKey) ? own.filter(isKey) : own, newOwners);
      return !(found && !pairs.has(found) && pairs.set(found, old));
    });
    for (const old of olds.length === news.length ? unknown : []) {
      const inItsPlace = news[olds.indexOf(old)];
      // Going by position could put what was typed about one record beside another.
      if (!inItsPlace || pairs.has(inItsPlace) || changed.has(old)) continue;
      if (held.has(old) || !(isRow || ownMarks(sentAs(old), oldOwners).some(isKey))) pairs.set(inItsPlace, old);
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

/** For each mark, the one node that has it, or null if several do. */
type Owners = Map<string, Node | null>;

export function ownersOfMarks(nodes: Node[]): Owners {
  const owners: Owners = new Map();
  for (const node of nodes) for (const mark of new Set(marksOf(node))) owners.set(mark, owners.has(mark) ? null : node);
  return owners;
}

/** Lists what tells a node from the others. */
export function ownMarks(node: Node, owners: Owners): string[] {
  return [...new Set(marksOf(node))].filter((mark) => owners.get(mark) === node);
}

/** Returns the node that has most of some marks, if any has one. The favourite wins a tie. */
export function mostAlike(marks: string[], owners: Owners, favourite?: Node): Node | undefined {
  const votes = Map.groupBy(
    marks.flatMap((mark) => owners.get(mark) ?? []),
    (owner) => owner,
  );
  const score = (node: Node) => (votes.get(node)?.length ?? 0) + (node === favourite ? 0.5 : 0);
  return [...votes.keys()].sort((a, b) => score(b) - score(a))[0];
}

/** Reports whether a mark is of a sort that says which record a node is about. */
function isKey(mark: string): boolean {
  return !/^(text|name)=/.test(mark);
}

/** Lists the texts, names, identifiers and addresses within a node. */
function marksOf(node: Node): string[] {
  if (!(node instanceof Element)) return node.nodeValue?.trim() ? [`text=${node.nodeValue.trim()}`] : [];
  const element = unshadowed(node);
  const isFixed = element.matches("button,[type=hidden],[type=checkbox],[type=radio]");
  const own = [...element.attributes]
    .filter(({ name }) => /^(data|hx)-|(id|key|href|action|name)$/.test(name) || (isFixed && name === "value"))
    .map(({ name, value }) => `${name}=${value}`);
  return [...own, ...childrenOf(node).flatMap(marksOf)];
}
