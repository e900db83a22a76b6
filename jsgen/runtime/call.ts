import type { CallOptions, Result } from "./contract.ts";
import { parseExactly, stringifyExactly, withFloats } from "./json.ts";
import { observe } from "./observe.ts";
import { failure } from "./result.ts";
import { inBrowser, type SendOptions, state } from "./state.ts";
import { send } from "./transport.ts";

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
  // Listeners and the dialog each get their own copy of the input, so that neither can change what the other shows.
  const copy = () => withFloats(parseExactly(body), spec.inputSchema);
  return observe(spec, copy(), source, async (guardNavigation, progress) => {
    const approveAndSend = async (options: SendOptions): Promise<Result> =>
      (spec.confirm && source !== "human" && (await state.parts.confirm?.(spec, copy(), options.signal))) ||
      send(spec, body, options, progress);
    const result = await (state.parts.cancel?.(spec, options, approveAndSend) ?? approveAndSend(options));
    if (!spec.page || !result.success) return result;
    guardNavigation();
    return state.parts.page?.(name, withFloats(result.data, spec.inputSchema), options) ?? result;
  });
}
