import { send } from "../core/call.ts";
import type { CallOptions, Result } from "../core/contract.ts";
import { parseExactly, stringifyExactly, withFloats } from "../core/json.ts";
import { failure, refusalOf } from "../core/result.ts";
import type { Spec } from "../core/spec.ts";
import { toolList } from "../host/registration.ts";
import { observe, refuse } from "./observe.ts";
import type { Call, Runtime } from "./runtime.ts";
import { beginSendingTo } from "./saves.ts";
import { hasDocument } from "./shared.ts";
import { followLocation } from "./visit.ts";
import { wordsOf } from "./words.ts";

/** Runs any call from the page or an agent. It never rejects. */
export async function runCall(runtime: Runtime, name: string, given: unknown, options: CallOptions): Promise<Result> {
  if (!hasDocument()) return failure("UNAVAILABLE", "This is not a browser.");
  const spec = runtime.specs.get(name);
  if (!spec)
    return (
      toolList().registrations.get(name)?.tool.run?.(given, options.signal) ??
      failure("UNKNOWN_TOOL", `There is no tool named "${name}".`)
    );
  // Until something has to be awaited, the page's scopes and the caller's object are read as they were at the call.
  return runtime.hooks.outer.reduceRight<(input: unknown) => Promise<Result>>(
    (next, outer) => (input) => outer(spec, input, options, next),
    (input) => encodeAndSend(runtime, spec, input, options),
  )(given ?? {});
}

async function encodeAndSend(runtime: Runtime, spec: Spec, given: unknown, options: CallOptions): Promise<Result> {
  const isPersons = options.source === "human";
  let body: string;
  try {
    body = stringifyExactly(given, spec) ?? "{}";
  } catch (error) {
    return refuse(runtime, spec, options, refusalOf(error));
  }
  // Listeners get their own copy of the input, so that they cannot change what the dialog shows.
  const input = withFloats(parseExactly(body), spec.inputSchema);
  const endSending = isPersons ? beginSendingTo(spec, input) : undefined;
  const result = await observe(runtime, spec, input, options, (call) =>
    throughMiddleware(runtime, { ...call, body }, (last) => send(runtime.connection, spec, last.body ?? body, last)),
  );
  endSending?.(result.success);
  return isPersons ? followLocation(inPagesWords(runtime, result), true) : followLocation(result);
}

export function throughMiddleware(
  { hooks }: Runtime,
  call: Call,
  last: (call: Call) => Promise<Result>,
): Promise<Result> {
  return hooks.around.reduceRight<typeof last>((next, around) => (each) => around(each, next), last)(call);
}

/** Gives a failure the message that the page has for its code, if it has one. */
function inPagesWords(runtime: Runtime, result: Result): Result {
  const message = !result.success && wordsOf(runtime).errors?.[result.error.code];
  return message && !result.success ? { ...result, error: { ...result.error, message } } : result;
}
