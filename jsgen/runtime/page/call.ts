import { send } from "../core/call.ts";
import type { CallOptions, Result } from "../core/contract.ts";
import { parseExactly, stringifyExactly, withFloats } from "../core/json.ts";
import { failure, refusalOf } from "../core/result.ts";
import { toolList } from "../host/registration.ts";
import { observe } from "./observe.ts";
import type { Call, Runtime } from "./runtime.ts";
import { hasDocument } from "./shared.ts";
import { followLocation } from "./visit.ts";
import { wordsOf } from "./words.ts";

/** Runs any call from the page or an agent. It never rejects. */
export async function runCall(runtime: Runtime, name: string, given: unknown, options: CallOptions): Promise<Result> {
  if (!hasDocument()) return failure("UNAVAILABLE", "This is not a browser.");
  const spec = runtime.specs.get(name);
  if (!spec)
    return (
      toolList().registrations.get(name)?.tool.run?.(given) ??
      failure("UNKNOWN_TOOL", `There is no tool named "${name}".`)
    );
  const { source } = options;
  const takenOver = runtime.hooks.takeOver?.(spec, given ?? {}, options);
  if (takenOver) return takenOver;
  let body: string;
  try {
    let input: unknown = given ?? {};
    for (const prepare of runtime.hooks.prepare) {
      input = prepare(spec, input, options);
      // Until something has to be awaited, the page's scopes and the caller's object are read as they were at the call.
      if (input instanceof Promise) input = await input;
    }
    body = stringifyExactly(input, spec) ?? "{}";
  } catch (error) {
    return observe(runtime, spec, null, options, async () => refusalOf(error));
  }
  // Listeners get their own copy of the input, so that they cannot change what the dialog shows.
  const input = withFloats(parseExactly(body), spec.inputSchema);
  const result = await observe(runtime, spec, input, options, (call) =>
    throughMiddleware(runtime, { ...call, body }, (last) => send(runtime.connection, spec, last.body ?? body, last)),
  );
  return source === "human" ? followLocation(inPagesWords(runtime, result), true) : followLocation(result);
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
