import type { Status } from "../core/contract.ts";
import { type Runtime, runtimes } from "../page/runtime.ts";
import { hasDocument } from "../page/shared.ts";
import { findHost } from "./modelcontext.ts";
import { clashOf } from "./offered.ts";
import { hostSearch } from "./polyfill.ts";
import { isAvailable, settled, toolList } from "./registration.ts";

/** Reports on one bundle's tools, or with no runtime on those of the whole page. */
export async function statusOf(runtime?: Runtime): Promise<Status> {
  let tools: string[] = [];
  const because = (cause: NonNullable<Status["cause"]>, message: string): Status => ({ tools, cause, message });
  if (!hasDocument()) return because("no-document", "This is not a browser.");
  const list = toolList();
  await settled();
  await hostSearch().polyfillLoaded;
  await settled();
  await list.answered;
  await settled();
  const offered = [...list.offered.values()]
    .filter((tool) => !runtime || tool.runtime === runtime)
    .map(({ name }) => name);
  tools = offered.filter(isAvailable);
  const refusal = offered.map((name) => list.registrations.get(name)?.refusal).find(Boolean);
  const clash = (runtime ? [runtime] : runtimes()).map(clashOf).find(Boolean);
  const { polyfillFailure } = hostSearch();
  if (refusal) return because("rejected", refusal);
  if (clash) return because("name-clash", clash);
  if (tools.length < offered.length) {
    return because(
      "host-limit",
      `The host's limits leave out: ${offered.filter((name) => !isAvailable(name)).join(", ")}.`,
    );
  }
  if (tools.length) return { tools };
  if (findHost()) return because("no-active-scope", "No tool's scope is active.");
  if (globalThis.isSecureContext === false) return because("insecure-origin", "WebMCP needs HTTPS or localhost.");
  if (polyfillFailure) return because("polyfill-failed", polyfillFailure);
  return because(
    "unsupported",
    "This browser has no WebMCP. Start Chrome with --enable-features=WebMCP, or give the page an origin-trial token or a polyfill.",
  );
}
