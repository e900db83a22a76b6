import type { CallOptions, Result, ToolError } from "./contract.ts";
import { schedule } from "./reconcile.ts";
import { headersFor, post, routeURL } from "./request.ts";
import { failure, pageOnly } from "./result.ts";
import type { Spec } from "./spec.ts";
import { type Implementation, keepUntilReleased, state } from "./state.ts";

export function implement(name: string, run: Implementation, options?: { signal?: AbortSignal }): () => void {
  return keepUntilReleased(state.implementations, { name, run }, options?.signal, schedule);
}

/** Runs a page tool, on input that the server has checked. If its result needs a masked copy, the server makes that too. */
export async function page(spec: Spec, input: unknown, options: CallOptions): Promise<Result> {
  const hasPersons = spec.personFields && options.source !== "human";
  if (!hasPersons && !spec.secrets) return runImplementation(spec.name, input, options);
  const sent = JSON.stringify(input); // The implementation may change it.
  const result = await runImplementation(spec.name, input, options);
  const headers = await headersFor(spec, options.source);
  headers.set("Content-Type", "application/json");
  const body = `{"input":${sent},"result":${JSON.stringify(result)}}`;
  const masked = (await post(routeURL("mask/", spec.name), { headers, body }))?.result;
  if (masked && pageOnly.has(masked)) return masked;
  if (!hasPersons) return result;
  const message = "The page's answer is left out, since the server could not take the person's values out of it.";
  return result.success ? { success: true, data: null, warning: message } : failure(result.error.code, message);
}

async function runImplementation(name: string, input: unknown, options: CallOptions): Promise<Result> {
  const implementation = [...state.implementations].findLast((each) => each.name === name);
  if (!implementation) return failure("UNKNOWN_TOOL", `This page does not offer ${name} now.`);
  try {
    // An agent can only be sent JSON. Copying through it here turns a value with no JSON form into a failure.
    return { success: true, data: JSON.parse(JSON.stringify((await implementation.run(input, options)) ?? {})) };
  } catch (error) {
    const { code, message } = Object(error) as Partial<ToolError>;
    if (typeof code === "string" && message) return failure(code, message);
    throw error;
  }
}
