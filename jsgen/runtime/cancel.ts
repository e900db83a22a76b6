import type { CallOptions, Result } from "./contract.ts";
import { schedule } from "./reconcile.ts";
import { post, routeURL } from "./request.ts";
import { cancelled, failure } from "./result.ts";
import { isWrite, type Spec } from "./spec.ts";
import { type Post, type SendOptions, state } from "./state.ts";
import { sleep } from "./wait.ts";

const toolName = "cancel_call";
/** For how many milliseconds after its end an agent can ask about a call whose tool has left the page. */
const remembered = 60_000;

interface Followed {
  stop: () => void;
  result: Promise<Result>;
  /** When it ended, by performance.now. */
  ended?: number;
}

/** The calls that agents have made to each tool since it was last idle. */
const agentCalls = new Map<string, Followed[]>();

/**
 * Runs a call that its caller can stop. Before it is sent, as while it awaits approval, stopping it is up to the page.
 * After that the server is asked to.
 */
export function cancel(
  spec: Spec,
  options: CallOptions,
  run: (options: SendOptions) => Promise<Result>,
): Promise<Result> {
  if (!spec.cancellable) return run(options);
  const stopping = new AbortController();
  let sent: [cancelURL: string, request: Post] | undefined;
  let asked = false;
  const stop = async (): Promise<void> => {
    stopping.abort();
    if (!sent || asked) return;
    asked = true;
    // The call's own request brings the result. This one is repeated only until the server has had it.
    for (const pause of [400, 1500, 0]) {
      if (call.ended || (await post(...sent))) return;
      await sleep(pause);
    }
    asked = false;
  };
  const onSend = (request: RequestInit): void => {
    if (isWrite(spec)) sent = [routeURL("cancel/", spec.name), { ...request, progress: undefined }];
  };
  if (options.signal?.aborted) stop();
  options.signal?.addEventListener("abort", stop);
  const call: Followed = { stop, result: run({ ...options, signal: stopping.signal, onSend }) };
  const end = (): void => {
    call.ended = performance.now();
    options.signal?.removeEventListener("abort", stop);
    setTimeout(schedule, remembered + 1);
  };
  call.result.then(end, end);
  if (options.source !== "human") {
    const earlier = agentCalls.get(spec.name) ?? [];
    agentCalls.set(spec.name, [...earlier.filter(({ ended }) => !ended), call]);
    schedule(); // A simulator may call a tool that is not offered, so cancel_call may not name it yet.
  }
  return call.result;
}

/**
 * Adds cancel_call to the tools. A host that cancels a call throws its result away, and some hosts cannot cancel at
 * all, so this is how an agent stops a write and learns what became of it.
 */
export function cancelTool(offered: Spec[]): Spec[] {
  const isRecent = ({ ended }: Followed): boolean => !ended || performance.now() - ended < remembered;
  const names = [...state.specs.values()]
    .filter(({ name, cancellable }) => {
      return cancellable && (offered.some((spec) => spec.name === name) || agentCalls.get(name)?.some(isRecent));
    })
    .map(({ name }) => name);
  if (!names.length || state.specs.has(toolName)) return offered;
  const tool = { type: "string", description: "The tool whose call to stop.", enum: names };
  return [
    ...offered,
    {
      name: toolName,
      description:
        "Stop your running calls to a slow tool, and learn whether each stopped or had finished. After you have given up on a call, this tells how it ended.",
      inputSchema: { type: "object", properties: { tool }, required: ["tool"] },
      version: `${names}`,
      run: stopCalls,
    },
  ];
}

async function stopCalls(input: unknown): Promise<Result> {
  const name = (input as { tool?: unknown } | null)?.tool;
  if (typeof name !== "string" || !state.specs.get(name)?.cancellable) {
    return failure("INVALID_INPUT", "tool: give the name of a tool that can be cancelled");
  }
  const calls = agentCalls.get(name);
  if (!calls) return failure("NOT_FOUND", `You have sent no call to ${name} from this page.`);
  for (const { stop } of calls) stop();
  // Only the page's own confirm function can throw, and the call has then not been sent.
  const results = await Promise.all(calls.map(({ result }) => result.catch(cancelled)));
  return { success: true, data: { calls: results.map((result) => ({ outcome: outcomeOf(result), result })) } };
}

function outcomeOf(result: Result): string {
  if (result.success) return "finished";
  const { code } = result.error;
  return code === "CANCELLED" ? "stopped" : code === "OUTCOME_UNKNOWN" || code === "TIMEOUT" ? "unknown" : "failed";
}
