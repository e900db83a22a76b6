import type { CallOptions, Result } from "./contract.ts";
import { stringifyExactly } from "./json.ts";
import { observe } from "./observe.ts";
import { cancelled, failure } from "./result.ts";
import type { Spec } from "./spec.ts";
import { inBrowser, type SendOptions, state } from "./state.ts";
import { send } from "./transport.ts";

/** Runs any call from the page or an agent. It never rejects. */
export async function call(name: string, given: unknown, options: CallOptions): Promise<Result> {
  const spec = state.specs.get(name);
  if (!inBrowser) return failure("UNAVAILABLE", "This is not a browser.");
  if (!spec)
    return state.registrations.get(name)?.run?.(given) ?? failure("UNKNOWN_TOOL", `There is no tool named "${name}".`);
  const { source } = options;
  let body: string;
  try {
    const filled = (source === "agent" ? state.parts.form?.prefill(spec, given ?? {}) : undefined) ?? given;
    const input = spec.scopeFields ? state.parts.values?.(spec, filled ?? {}, source === "human") : filled;
    body =
      stringifyExactly((spec.takesFiles ? await state.parts.files?.(input) : input) ?? {}, spec.inputSchema) ?? "{}";
  } catch (error) {
    return observe(spec, null, source, async () => failure("INVALID_INPUT", (error as Error).message));
  }
  // Listeners and the dialog each get their own copy of the input, so that neither can change what the other shows.
  return observe(spec, JSON.parse(body), source, async (guardNavigation, progress) => {
    const approveAndSend = async (options: SendOptions): Promise<Result> =>
      (spec.confirm && (await seekApproval(spec, JSON.parse(body), options))) || send(spec, body, options, progress);
    const result = await (state.parts.cancel?.(spec, options, approveAndSend) ?? approveAndSend(options));
    if (!spec.page || !result.success) return result;
    guardNavigation();
    return state.parts.page?.(name, result.data, options) ?? result;
  });
}

/** Asks the person about a call that is not their own. It returns the call's result if the call must not be sent. */
async function seekApproval(spec: Spec, input: unknown, options: CallOptions): Promise<Result | undefined> {
  const { source, signal } = options;
  const approved = source === "human" || (await state.parts.confirm?.(spec, input, signal));
  if (approved) return;
  return signal?.aborted
    ? cancelled()
    : failure("DECLINED", "The person declined, and nothing was done. Ask them before trying again.");
}
