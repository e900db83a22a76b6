import type { CallOptions, Result } from "./contract.ts";
import { parseExactly, stringifyExactly, withFloats } from "./json.ts";
import { observe } from "./observe.ts";
import { failure } from "./result.ts";
import { inBrowser, type Run, type SendOptions, state } from "./state.ts";
import { send } from "./transport.ts";
import { followLocation } from "./visit.ts";
import { wordsOfPage } from "./words.ts";

/** Runs any call from the page or an agent. It never rejects. */
export async function call(name: string, given: unknown, options: CallOptions): Promise<Result> {
  const spec = state.specs.get(name);
  if (!inBrowser) return failure("UNAVAILABLE", "This is not a browser.");
  if (!spec)
    return state.registrations.get(name)?.run?.(given) ?? failure("UNKNOWN_TOOL", `There is no tool named "${name}".`);
  const { source } = options;
  // A form's tool that the bundle has not registered has no form here, and is called as any other.
  if (source === "agent" && spec.form && state.parts.form && state.registrations.has(name)) {
    return state.parts.form(spec, given ?? {}, options);
  }
  let body: string;
  try {
    const input = spec.scopeFields ? state.parts.values?.(spec, given ?? {}, source === "human") : given;
    body = stringifyExactly((spec.takesFiles ? await state.parts.files?.(input) : input) ?? {}, spec) ?? "{}";
  } catch (error) {
    return observe(spec, null, source, async () => failure("INVALID_INPUT", (error as Error).message));
  }
  const asksFirst = source !== "human" && (spec.personFields || (spec.confirm && !spec.asks));
  // Listeners get their own copy of the input, so that they cannot change what the dialog shows.
  const input = withFloats(parseExactly(body), spec.inputSchema);
  const result = await observe(spec, input, source, async (guardNavigation, progress) => {
    const run: Run = async (body, options) => {
      const result = await send(spec, body, options, progress);
      if (!spec.page || !result.success) return result;
      guardNavigation();
      return state.parts.page?.(spec, withFloats(result.data, spec.inputSchema), options) ?? result;
    };
    const approveAndRun = (options: SendOptions): Promise<Result> =>
      (asksFirst && state.parts.confirm?.(spec, body, options, run)) || run(body, options);
    return state.parts.cancel?.(spec, options, approveAndRun) ?? approveAndRun(options);
  });
  return followLocation(source === "human" ? inPagesWords(result) : result, source === "human");
}

/** Gives a failure the message that the page has for its code, if it has one. */
function inPagesWords(result: Result): Result {
  const message = !result.success && wordsOfPage().errors?.[result.error.code];
  return message && !result.success ? { ...result, error: { ...result.error, message } } : result;
}
