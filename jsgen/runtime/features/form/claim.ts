import type { Spec } from "../../core/spec.ts";
import { hasDeclarativeForms, onToolChange } from "../../host/modelcontext.ts";
import { schedule } from "../../host/registration.ts";
import { warnOnce } from "../../page/document.ts";
import { scopesFor } from "../../page/record.ts";
import { ownerOf, type Runtime } from "../../page/runtime.ts";
import { unshadowed } from "../../page/unshadowed.ts";

/** A form that the bundle has taken over has this in the place of toolname. */
const claimed = "data-webmcp-form";

/** Returns the form of each of a bundle's tools that has one. The observer is set on each root that is searched. */
export function claimForms(runtime: Runtime, observer: MutationObserver): Map<string, HTMLFormElement> {
  const found = new Map<string, HTMLFormElement>();
  // A form that the browser has made a tool of is taken over at once, even in a shadow root that is not yet known.
  onToolChange(schedule);
  for (const element of findForms(document, observer)) {
    const form = unshadowed(element);
    const name = form.getAttribute("toolname") ?? form.getAttribute(claimed) ?? "";
    const isLeftToBrowser = form.hasAttribute("data-webmcp-manual") && hasDeclarativeForms();
    const spec = runtime.specs.get(name);
    if (!spec?.form || ownerOf(name) !== runtime || isLeftToBrowser) continue;
    if (form.hasAttribute("toolname")) {
      form.setAttribute(claimed, name);
      form.removeAttribute("toolname");
    }
    const earlier = found.get(name);
    if (!earlier) {
      found.set(name, element);
      continue;
    }
    const [rank, earlierRank] = [rankOf(element, runtime, spec), rankOf(earlier, runtime, spec)];
    if (rank > earlierRank) found.set(name, element);
    else if (rank === earlierRank && rank >= ranks.shown)
      warnOnce(`Several forms are the tool "${name}". An agent gets the first.`);
  }
  return found;
}

const ranks = { inClosedDialog: -2, hidden: -1, shown: 0 };

/**
 * Orders the forms that name one tool, of which the highest is the tool's. A form inside one of the tool's active scopes
 * ranks higher than one that is only shown, and highest in the scope whose values any other tool would get.
 */
function rankOf(form: HTMLFormElement, runtime: Runtime, spec: Spec): number {
  if (unshadowed(form).closest("dialog:not([open])")) return ranks.inClosedDialog;
  const scopes = spec.scopes ? scopesFor(runtime, spec) : [];
  const around = scopes.findIndex((from) => from instanceof Element && unshadowed(from).contains(form));
  if (around >= 0) return ranks.shown + scopes.length - around;
  return unshadowed(form).closest("[hidden]") ? ranks.hidden : ranks.shown;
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
