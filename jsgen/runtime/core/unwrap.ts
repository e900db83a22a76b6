import type { Result, ToolError } from "./contract.ts";

export class CallError extends Error {
  constructor(error: ToolError) {
    super(error.message);
    Object.assign(this, { name: "CallError", faults: [] }, error);
  }
}

export async function unwrap<Data>(call: Result<Data> | PromiseLike<Result<Data>>): Promise<Data> {
  const result = await call;
  if (!result.success) throw new CallError(result.error);
  return result.data;
}
