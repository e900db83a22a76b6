import type { Result } from "./contract.ts";
import type { Schema } from "./spec.ts";

export function failure(code: string, message: string): Result {
  return { success: false, error: { code, message } };
}

/** Adds to what the page tells an agent beside a result. */
export function withNote(result: Result, note: string): Result {
  return { ...result, note: result.note ? `${result.note} ${note}` : note };
}

export function cancelled(): Result {
  return failure("CANCELLED", "The call was cancelled.");
}

/**
 * Returns a schema that every result of a tool satisfies. An agent may reject a result that breaks it, and would then
 * take a write for failed, so it admits failures and the null data that comes with a warning.
 */
export function resultSchema(data: Schema): object {
  const text = { type: "string" };
  return {
    type: "object",
    properties: {
      success: { type: "boolean" },
      data: { anyOf: [data, { type: "null" }] },
      warning: text,
      error: { type: "object", properties: { code: text, message: text } },
    },
    required: ["success"],
  };
}
