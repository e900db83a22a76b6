// Puts an element's children in order with the fewest moves, since a move restarts a custom element, frame or animation.

import { unshadowed } from "../../page/unshadowed.ts";
import { childrenOf } from "./sent.ts";

/** Returns the most of the wanted elements that are in the parent, and in that order, already. */
export function inOrder(parent: Element, wanted: Node[]): Set<Node> {
  interface Run {
    node: Node;
    place: number;
    before: Run | undefined;
  }
  const places = new Map(childrenOf(parent).map((child, place) => [child, place]));
  // For each length, the run of that length that ends soonest.
  const runs: Run[] = [];
  for (const node of wanted) {
    const place = places.get(node);
    if (place === undefined || !(node instanceof Element)) continue;
    const shorter = runs.findLastIndex((run) => run.place < place);
    runs[shorter + 1] = { node, place, before: runs[shorter] };
  }
  const found = new Set<Node>();
  for (let run = runs.at(-1); run; run = run.before) found.add(run.node);
  return found;
}

const canMove = () => "moveBefore" in Element.prototype;

/** Reports whether moving a node would disconnect a custom element, which few are written to survive. */
export function isFragile(node: Node): boolean {
  if (!(node instanceof Element)) return false;
  return [node, ...unshadowed(node).querySelectorAll("*")].some(
    (each) => customElements.get(unshadowed(each).localName) && !(canMove() && "connectedMoveCallback" in each),
  );
}

/** Makes a node the first of the wanted ones to come after another, or in its parent. */
export function placeAfter(parent: Element, node: Node, previous: Node | undefined, wanted: Set<Node>): void {
  let next = previous ? unshadowed(previous).nextSibling : unshadowed(parent).firstChild;
  while (next && !wanted.has(next)) next = unshadowed(next).nextSibling;
  const isShown = unshadowed(node).getRootNode() === document;
  if (node !== next) unshadowed(parent)[canMove() && isShown ? "moveBefore" : "insertBefore"](node, next);
}
