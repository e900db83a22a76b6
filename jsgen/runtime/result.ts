import type { Result, ToolError } from "./contract.ts";
import type { Schema } from "./spec.ts";

/** What the server sends beside the result of a tool that has secrets or the person's fields. */
export interface PageOnly {
  /** The error and the address with the person's values in them, for the person to read and the page to go to. */
  error?: ToolError;
  location?: string;
  /** The input and the result without their secrets, for events. */
  input?: unknown;
  result?: Result;
}

/** This is kept apart from each result, so that whoever is handed the result cannot get it. */
export const pageOnly = new WeakMap<Result, PageOnly>();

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
