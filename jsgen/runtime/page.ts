import type { CallOptions, Result, ToolError } from "./contract.ts";
import { schedule } from "./reconcile.ts";
import { failure } from "./result.ts";
import { type Implementation, keepUntilReleased, state } from "./state.ts";

export function implement(name: string, run: Implementation, options?: { signal?: AbortSignal }): () => void {
  return keepUntilReleased(state.implementations, { name, run }, options?.signal, schedule);
}

/** Runs the newest implementation of a page tool, on input that the server has checked. */
export async function page(name: string, input: unknown, options: CallOptions): Promise<Result> {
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
