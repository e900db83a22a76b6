// What a person has entered and not yet saved, which no redraw may lose.

export function isEdited(control: Node): boolean {
  if (control instanceof HTMLSelectElement) {
    return (
      control.selectedIndex !==
      Math.max(
        [...control.options].findIndex((option) => option.defaultSelected),
        0,
      )
    );
  }
  const hasText = control instanceof HTMLInputElement || control instanceof HTMLTextAreaElement;
  return hasText && control.value !== control.defaultValue;
}

export function hasEdits(within: ParentNode): boolean {
  return [...within.querySelectorAll("input, select, textarea")].some(isEdited);
}

/** Reports whether a redraw must leave a node as it is. */
export function mustStay(node: Node): boolean {
  if (isEdited(node)) return true;
  if (!(node instanceof Element)) return false;
  const form = node.closest("form");
  if (!form) return false;
  if (form.ariaBusy === "true" || node.matches(".problem")) return true;
  if (!(node instanceof HTMLInputElement) || node.type !== "hidden") return false;
  // A field's shown value goes with the field. The others, such as a document's version, say what the typing began from.
  const field = node.name.startsWith("shown-") && form.elements.namedItem(node.name.slice("shown-".length));
  return field instanceof Node ? isEdited(field) : hasEdits(form);
}
