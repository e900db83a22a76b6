// Keeps a copy of what the server sent, as far as it has been drawn. What differs in the page is a script's doing.

import { unshadowed } from "./unshadowed.ts";

const copies = new WeakMap<Node, Node>();
const originals = new WeakMap<Node, Node>();
/** In a document with no window nothing loads, and no custom element comes to life. */
let inert: Document | undefined;

/** Returns a node as the server sent it. One that has not been seen before is taken to have been sent as it is. */
export function sentAs<Kind extends Node>(node: Kind): Kind {
  let copy = copies.get(node);
  if (!copy) {
    inert ??= document.implementation.createHTMLDocument();
    copy = inert.importNode(node);
    copies.set(node, copy);
    originals.set(copy, node);
    setSentChildren(node, childrenOf(node));
  }
  return copy as Kind;
}

/** Returns the page's nodes that the server sent as a node's children, wherever script has put them since. */
export function sentChildren(parent: Node): Node[] {
  return childrenOf(sentAs(parent)).flatMap((copy) => originals.get(copy) ?? []);
}

export function setSentChildren(parent: Node, children: Node[]): void {
  const copy = sentAs(parent);
  if (copy instanceof Element) unshadowed(copy).replaceChildren(...children.map(sentAs));
}

export function childrenOf(parent: Node): Node[] {
  return [...unshadowed(parent).childNodes];
}
