// ChatGPT's browser is reported to turn WebMCP off, until the next page load, for a page with over 100 tools, over
// 65,536 bytes of definitions, or over 10 changes of its list. webmcp/internal/lint has the same sizes.

import type { Result } from "../core/contract.ts";
import { failure } from "../core/result.ts";
import type { Spec } from "../core/spec.ts";
import { definitionOf } from "../host/modelcontext.ts";
import { fingerprint, offeredTools } from "../host/offered.ts";
import { toolList } from "../host/registration.ts";
import { warnOnce } from "../page/document.ts";
import { ownerOf, type Runtime, specOf, type Tool } from "../page/runtime.ts";
import { activeScopeNames } from "../page/scopes.ts";
import { shared } from "../page/shared.ts";

const maxTools = 100;
/** A host may write a definition a little longer than we do. */
const maxBytes = 64_000;
/** This leaves two changes for the page's other scripts. */
const maxChanges = 8;
const maxViewsNamed = 5;

export function install({ hooks }: Runtime): void {
  hooks.limits = { fit, refusal };
}

/** Follows the page while changes remain. The last change lists every tool that the page may offer, and the list then stays. */
function fit(offered: Map<string, Tool>, listed: Map<string, Tool>): Map<string, Tool> {
  const used = shared("limits", () => ({ changes: 0 }));
  if (used.changes >= maxChanges) return listed;
  // A running tool stays as it is, or the host may lose its result.
  const running = [...toolList().running].flatMap(({ name }) => listed.get(name) ?? []);
  const next = withinSize([...running, ...offered.values()]);
  // A tool whose examples alone differ waits for a change that has another cause.
  const summary = (tools: Map<string, Tool>) => `${[...tools.values()].map(fingerprint).sort()}`;
  if (summary(next) === summary(listed)) return listed;
  used.changes++;
  if (used.changes < maxChanges) return next;
  const complete = [...offeredTools("complete").values()].map(withScopesNamed);
  return withinSize([...running, ...complete.filter(({ name }) => offered.has(name)), ...complete]);
}

/** Takes the tools that fit, the earlier ones first, and of those with one name only the first. */
function withinSize(tools: Tool[]): Map<string, Tool> {
  const taken = new Map<string, Tool>();
  let bytes = 0;
  for (const tool of tools) {
    if (taken.has(tool.name)) continue;
    const size = new TextEncoder().encode(`${JSON.stringify(definitionOf(tool, true))},`).length;
    if (taken.size < maxTools && bytes + size <= maxBytes) {
      taken.set(tool.name, tool);
      bytes += size;
    } else {
      warnOnce(`This host takes only ${maxTools} tools and 64 KB of definitions, so some tools are left out.`);
    }
  }
  return taken;
}

function withScopesNamed(tool: Tool): Tool {
  return tool.scopes ? { ...tool, description: `${tool.description} Only in: ${tool.scopes.join(", ")}.` } : tool;
}

/** Refuses a tool that another host would not be listing, and says where it is available. */
function refusal(name: string): Result | undefined {
  if (toolList().registrations.get(name)?.tool.run || offeredTools("stable").has(name)) return;
  const { scopes, form } = specOf(name) ?? {};
  const runtime = ownerOf(name);
  const refuse = (reason: string) => failure("CONFLICT", `${name} is not available now, and was not run. ${reason}`);
  if (!runtime) return refuse("Reload the page.");
  if (runtime.hooks.isPermitted?.(specOf(name) as Spec) === false)
    return failure("FORBIDDEN", `The person may not use ${name}.`);
  if (!scopes || scopes.some((scope) => activeScopeNames(runtime).has(scope))) {
    return refuse(`It is available where the page shows ${form ? "its form" : "what it works on"}.`);
  }
  const views = runtime.hooks.viewsOf?.(scopes).slice(0, maxViewsNamed) ?? [];
  const way = views.length
    ? `Call open_view first; these views lead there: ${JSON.stringify(views)}.`
    : "Go there first.";
  return refuse(`It is available in this part of the site: ${scopes.join(" or ")}. ${way}`);
}
