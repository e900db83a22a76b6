import { routeURL } from "../core/connection.ts";
import type { CallOptions, Result, ToolError } from "../core/contract.ts";
import { withFloats } from "../core/json.ts";
import { post, protocolHeaders } from "../core/request.ts";
import { failure, pageOnly } from "../core/result.ts";
import type { Spec } from "../core/spec.ts";
import { schedule } from "../host/registration.ts";
import type { Implementation, Lifetime, Runtime } from "../page/runtime.ts";
import { keepUntilReleased } from "../page/shared.ts";

export function install(runtime: Runtime): void {
  const { hooks, implementations } = runtime;
  const isImplemented = (spec: Spec) => [...implementations].some(({ name }) => name === spec.name);
  hooks.offer.push((tools, listing) =>
    tools.filter((tool) => !tool.page || listing === "complete" || isImplemented(tool)),
  );
  hooks.around.push(async (call, next) => {
    const { spec, source, signal } = call;
    const checked = await next(call);
    if (!spec.page || !checked.success) return checked;
    call.guardNavigation();
    return runPageTool(runtime, spec, withFloats(checked.data, spec.inputSchema), { source, signal });
  });
}

export function implement(runtime: Runtime, name: string, run: Implementation, options?: Lifetime): () => void {
  return keepUntilReleased(runtime.implementations, { name, run }, options?.signal, schedule);
}

/** Runs a page tool, on input that the server has checked. If its result needs a masked copy, the server makes that too. */
async function runPageTool(runtime: Runtime, spec: Spec, input: unknown, options: CallOptions): Promise<Result> {
  const hasPersons = spec.personFields && options.source !== "human";
  if (!hasPersons && !spec.secrets) return runImplementation(runtime, spec.name, input, options);
  const sent = JSON.stringify(input); // The implementation may change it.
  const result = await runImplementation(runtime, spec.name, input, options);
  const { connection } = runtime;
  const headers = await protocolHeaders(connection, spec, options.source);
  const body = `{"input":${sent},"result":${JSON.stringify(result)}}`;
  const masked = (await post(connection, routeURL(connection, `mask/${spec.name}`), { headers, body }))?.result;
  if (masked && pageOnly.has(masked)) return masked;
  if (!hasPersons) return result;
  const message = "The page's answer is left out, since the server could not take the person's values out of it.";
  return result.success ? { success: true, data: null, warning: message } : failure(result.error.code, message);
}

async function runImplementation(
  runtime: Runtime,
  name: string,
  input: unknown,
  options: CallOptions,
): Promise<Result> {
  const implementation = [...runtime.implementations].findLast((each) => each.name === name);
  if (!implementation) return failure("UNKNOWN_TOOL", `This page does not offer ${name} now.`);
  try {
    // An agent can only be sent JSON. Copying through it here turns a value with no JSON form into a failure.
    return { success: true, data: JSON.parse(JSON.stringify((await implementation.run(input, options)) ?? {})) };
  } catch (error) {
    const { name: kind, code, message } = Object(error) as Partial<ToolError & Error>;
    if (typeof code !== "string" || !message) throw error;
    // Of any other error only these two are meant for the caller. The name stands for the class, of which each bundle has its own.
    if (kind !== "CallError") return failure(code, message);
    const { faults, retryAfterSeconds, effect, id } = error as ToolError;
    const reported = { code, message, faults: faults?.length ? faults : undefined, retryAfterSeconds, effect, id };
    return { success: false, error: JSON.parse(JSON.stringify(reported)) };
  }
}
