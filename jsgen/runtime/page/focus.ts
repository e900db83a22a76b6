import { ancestry, focusedIn } from "./frames.ts";
import { shared } from "./shared.ts";
import { unshadowed } from "./unshadowed.ts";

/** The question that the person is being asked. The page's bundles ask one at a time. */
export function question(): { dialog?: Element | undefined; focusedBefore?: Element | null } {
  return shared("question", () => ({}));
}

/** Returns the page's own dialogs that hold the focus, the innermost first. A question only borrows the focus. */
export function focusedDialogs(): Element[] {
  const { dialog, focusedBefore } = question();
  let focused: Element | null | undefined = focusedIn(document);
  if (dialog?.contains(focused)) focused = focusedBefore;
  // A modal dialog still has the keyboard when its focused control has been removed.
  if (!focused?.isConnected || focused === document.body)
    focused = [...document.querySelectorAll("dialog")].findLast((each) => each !== dialog && isModal(each));
  return ancestry(focused).filter(
    (each) => isModal(each) || unshadowed(each).matches("[role=dialog],[role=alertdialog]"),
  );
}

export function isModal(element: Element): boolean {
  return element.localName === "dialog" && element.hasAttribute("open") && element.matches(":modal");
}
