// Decides which record a call is about. Scope values, choices and forms all follow the order that this module gives.

import { parseExactly } from "../core/json.ts";
import type { Spec, Values } from "../core/spec.ts";
import type { Runtime } from "./runtime.ts";
import { activeScopes, type ScopeSource } from "./scopes.ts";
import { unshadowed } from "./unshadowed.ts";

/** Returns what makes a tool's scopes active, the one that takes precedence first. A tool with no scope has them all. */
export function scopesFor(runtime: Runtime, { scopes }: Spec): ScopeSource[] {
  return activeScopes(runtime)
    .filter(([scope]) => scopes?.includes(scope) ?? true)
    .map(([, from]) => from)
    .reverse();
}

/** Returns the values or the choices that a scope carries. It throws if those in markup are not JSON. */
export function carriedBy(from: ScopeSource, what: "values" | "choices"): Values | undefined {
  if (!(from instanceof Element)) return from[what];
  return parseExactly(unshadowed(from).getAttribute(`data-webmcp-${what}`) ?? "{}") as Values;
}
