// Keeps a copy of what the server sent, as far as it has been drawn. What differs in the page is a script's doing.

import { shared } from "../../page/shared.ts";
import { unshadowed } from "../../page/unshadowed.ts";

/** The regions belong to the page, so all its bundles keep one copy of them. */
function sent(): { copies: WeakMap<Node, Node>; originals: WeakMap<Node, Node>; inert: Document } {
  // In a document with no window nothing loads, and no custom element comes to life.
  return shared("sent", () => ({
    copies: new WeakMap(),
    originals: new WeakMap(),
    inert: document.implementation.createHTMLDocument(),
  }));
}

/** Returns a node as the server sent it. One that has not been seen before is taken to have been sent as it is. */
export function sentAs<Kind extends Node>(node: Kind): Kind {
  const { copies, originals, inert } = sent();
  let copy = copies.get(node);
  if (!copy) {
    copy = inert.importNode(node);
    copies.set(node, copy);
    originals.set(copy, node);
    setSentChildren(node, childrenOf(node));
  }
  return copy as Kind;
}

/** Returns the page's nodes that the server sent as a node's children, wherever script has put them since. */
export function sentChildren(parent: Node): Node[] {
  return childrenOf(sentAs(parent)).flatMap((copy) => sent().originals.get(copy) ?? []);
}

export function setSentChildren(parent: Node, children: Node[]): void {
  const copy = sentAs(parent);
  if (copy instanceof Element) unshadowed(copy).replaceChildren(...children.map(sentAs));
}

export function childrenOf(parent: Node): Node[] {
  return [...unshadowed(parent).childNodes];
}
