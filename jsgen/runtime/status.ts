import type { Status } from "./contract.ts";
import { findHost } from "./host.ts";
import { settled } from "./reconcile.ts";
import { inBrowser, state } from "./state.ts";

export async function status(): Promise<Status> {
  const tools: string[] = [];
  const because = (cause: NonNullable<Status["cause"]>, message: string): Status => ({ tools, cause, message });
  if (!inBrowser) return because("no-document", "This is not a browser.");
  await settled();
  await state.polyfillLoaded;
  await settled();
  await state.listing;
  await settled();
  let refusal: string | undefined;
  for (const [name, registration] of state.registrations) {
    if (registration.refusal) refusal = registration.refusal;
    else tools.push(name);
  }
  if (refusal) return because("rejected", refusal);
  if (tools.length) return { tools };
  if (findHost()) return because("no-active-scope", "No tool's scope is active.");
  if (!isSecureContext) return because("insecure-origin", "WebMCP needs HTTPS or localhost.");
  if (state.polyfillFailure) return because("polyfill-failed", state.polyfillFailure);
  return because(
    "unsupported",
    "This browser has no WebMCP. Start Chrome with --enable-features=WebMCP, or give the page an origin-trial token or a polyfill.",
  );
}
