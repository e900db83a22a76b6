import type { Fault, Result, ToolError } from "./contract.ts";
import { isWrite, type Spec } from "./spec.ts";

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

export function isStale(result: Result): boolean {
  return !result.success && result.error.code === "STALE_TOOL";
}

export function invalid(faults: Fault[]): Result {
  const message = faults.map((fault) => `${fault.path}: ${fault.message}`).join("\n");
  return { success: false, error: { code: "INVALID_INPUT", message, faults } };
}

/** Returns the result of a call whose input could not be encoded. The error may have the path of a field. */
export function refusalOf(error: unknown): Result {
  const { path, message } = error as Error & Partial<Fault>;
  return path ? invalid([{ path, message }]) : failure("INVALID_INPUT", message);
}

/** Reports whether a call has changed something on the server, or may have: wholly or in part. */
export function mayHaveWritten(spec: Spec, result: Result): boolean {
  return isWrite(spec) && (result.success || !!result.error.effect || result.error.code === "OUTCOME_UNKNOWN");
}
