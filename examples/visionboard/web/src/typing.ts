// What a person has entered and not yet saved, which no redraw may lose.

function isEdited(control: Node): boolean {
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

/** Readies the forms for a redraw from a fresh copy of the page, which knows nothing of what was typed or refused. */
export function keepInStep(page: Document): void {
  for (const form of document.querySelectorAll<HTMLFormElement>("form[data-saves]:not([aria-busy=true])")) {
    const fresh = page.getElementById(form.id);
    fresh?.querySelector(".problem")?.replaceChildren(form.querySelector(".problem")?.textContent ?? "");
    // The hidden controls of an edited form stay as they are, but a field's shown value must go with the field.
    for (const shown of form.querySelectorAll<HTMLInputElement>("[name^=shown-]")) {
      const field = form.elements.namedItem(shown.name.slice("shown-".length));
      const now = fresh?.querySelector<HTMLInputElement>(`[name="${shown.name}"]`);
      if (now && field instanceof Node && !isEdited(field)) shown.value = now.value;
    }
  }
}
