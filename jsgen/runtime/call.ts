import type { CallOptions, Result } from "./contract.ts";
import { stringifyExactly } from "./json.ts";
import { observed } from "./observe.ts";
import { inBrowser, state } from "./state.ts";
import { cancelled, failure, send } from "./transport.ts";

/** Runs any call from the page or an agent. It never rejects. */
export async function call(name: string, given: unknown, options: CallOptions): Promise<Result> {
  const spec = state.specs.get(name);
  if (!inBrowser) return failure("UNAVAILABLE", "This is not a browser.");
  if (!spec) return failure("UNKNOWN_TOOL", `There is no tool named "${name}".`);
  const { source, signal } = options;
  let body: string;
  try {
    const input = spec.scopeFields ? state.parts.values?.(spec, given ?? {}, source === "human") : given;
    body = stringifyExactly(input ?? {}, spec.inputSchema) ?? "{}";
  } catch (error) {
    return observed(spec, null, source, async () => failure("INVALID_INPUT", (error as Error).message));
  }
  return observed(spec, JSON.parse(body), source, async (guardNavigation) => {
    if (spec.confirm && source !== "human" && !(await state.parts.confirm?.(spec, JSON.parse(body), signal))) {
      return signal?.aborted
        ? cancelled()
        : failure("DECLINED", "The person declined, and nothing was done. Ask them before trying again.");
    }
    const result = await send(spec, body, options);
    if (!spec.page || !result.success) return result;
    guardNavigation();
    return state.parts.page?.(name, result.data, options) ?? result;
  });
}
