import { hasDeclarativeForms, onToolChange } from "../../host/modelcontext.ts";
import { schedule } from "../../host/registration.ts";
import { ancestry } from "../../page/frames.ts";
import { ownerOf, type Runtime } from "../../page/runtime.ts";
import { unshadowed } from "../../page/unshadowed.ts";

/** A form that the bundle has taken over has this in the place of toolname. */
const claimed = "data-webmcp-form";

/** Returns the forms of each of a bundle's tools that has some. The observer is set on each root that is searched. */
export function claimForms(runtime: Runtime, observer: MutationObserver): Map<string, HTMLFormElement[]> {
  const found = new Map<string, HTMLFormElement[]>();
  // A form that the browser has made a tool of is taken over at once, even in a shadow root that is not yet known.
  onToolChange(schedule);
  for (const element of findForms(document, observer)) {
    const form = unshadowed(element);
    const name = form.getAttribute("toolname") ?? form.getAttribute(claimed) ?? "";
    const isLeftToBrowser = form.hasAttribute("data-webmcp-manual") && hasDeclarativeForms();
    if (!runtime.specs.get(name)?.form || ownerOf(name) !== runtime || isLeftToBrowser) continue;
    if (form.hasAttribute("toolname")) {
      form.setAttribute(claimed, name);
      form.removeAttribute("toolname");
    }
    if (
      ancestry(element)
        .slice(1)
        .some((outer) => unshadowed(outer).hasAttribute("data-webmcp-ignore"))
    )
      continue;
    if (!found.get(name)?.push(element)) found.set(name, [element]);
  }
  return found;
}

function findForms(root: Document | ShadowRoot, observer: MutationObserver): HTMLFormElement[] {
  observer.observe(root, {
    subtree: true,
    childList: true,
    attributes: true,
    attributeFilter: ["disabled", "toolname", "tooldescription"],
  });
  // A framework that reuses the element for another form removes tooldescription, and knows nothing of the claim.
  const found = [...root.querySelectorAll<HTMLFormElement>("form[tooldescription]")];
  for (const { shadowRoot } of root.querySelectorAll("*")) {
    if (shadowRoot instanceof ShadowRoot) found.push(...findForms(shadowRoot, observer));
  }
  return found;
}
