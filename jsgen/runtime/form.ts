import type { Result } from "./contract.ts";
import { observe } from "./observe.ts";
import { headersFor, post } from "./request.ts";
import type { Spec } from "./spec.ts";
import { inBrowser, state, type Values } from "./state.ts";
import { noReply } from "./transport.ts";

interface AgentSubmitEvent extends SubmitEvent {
  agentInvoked?: boolean;
  respondWith(result: Promise<Result>): void;
}

/**
 * Where the browser does not make tools of forms, the bundle stands in for a form that the
 * agent may submit. This returns such a form's values, and nothing in any other case.
 */
export function form(spec: Spec): Values | undefined {
  if (spec.form !== "auto" || "agentInvoked" in SubmitEvent.prototype) return;
  const element = document.querySelector<HTMLFormElement>(`form[toolname="${spec.name}"]`);
  return element ? Object.fromEntries(new FormData(element)) : undefined;
}

/** Posts an agent's submission from script, because a navigation would not bring it the result. */
function answerAgent(submit: Event): void {
  const event = submit as AgentSubmitEvent;
  const element = event.target as HTMLFormElement;
  const spec = state.specs.get(element.getAttribute("toolname") ?? "");
  if (!event.agentInvoked || event.defaultPrevented || !spec?.form) return;
  event.preventDefault();
  const fields = new FormData(element, event.submitter);
  const body = new URLSearchParams(fields as unknown as string[][]);
  // Hidden controls, such as a CSRF token, are not the tool's input.
  const input = Object.fromEntries(
    Object.entries(spec.inputSchema.properties ?? {})
      .filter(([name]) => fields.has(name))
      .map(([name, { type }]) => [name, type === "array" ? fields.getAll(name) : fields.get(name)]),
  );
  const action = event.submitter?.getAttribute("formaction") ?? element.getAttribute("action") ?? "";
  let next: string | null | undefined;
  const result = observe(spec, input, "agent", async () => {
    const reply = await post(action, { headers: await headersFor(spec, "agent"), body });
    next = reply?.response.headers.get("Webmcp-Location");
    return reply?.result ?? noReply(spec);
  });
  event.respondWith(result);
  result.then(() => {
    const target = next && new URL(next, new URL(action, document.baseURI));
    // A Location header cannot run script, and neither may its stand-in.
    if (target && /^https?:$/.test(target.protocol)) setTimeout(() => visit(target));
  });
}

function visit(target: URL): void {
  const fragmentOnly = target.hash && target.href.split("#")[0] === location.href.split("#")[0];
  location.assign(target);
  if (fragmentOnly) location.reload();
}

if (inBrowser) window.addEventListener("submit", answerAgent);
