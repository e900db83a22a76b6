/**
 * Returns a stand-in through which an element's own properties can be read. In a form, a control with a name such as
 * "action" or "matches" hides the property of that name.
 */
export function unshadowed<Kind extends Node>(node: Kind): Kind {
  if (!(node instanceof HTMLFormElement)) return node;
  return new Proxy(node, {
    get(form, key) {
      const member = Reflect.get(HTMLFormElement.prototype, key, form);
      return typeof member === "function" ? member.bind(form) : member;
    },
  });
}
