import { type Connection, type Post, routeURL } from "../core/connection.ts";
import type { Result } from "../core/contract.ts";
import { post } from "../core/request.ts";
import { cancelled, failure } from "../core/result.ts";
import { isWrite } from "../core/spec.ts";
import { sleep } from "../core/wait.ts";
import { schedule } from "../host/registration.ts";
import { type Call, type Listing, type Offer, ownSpecs, type Runtime, runtimes, specOf } from "../page/runtime.ts";
import { shared } from "../page/shared.ts";

const toolName = "cancel_call";
/** For how many milliseconds after its end an agent can ask about a call whose tool has left the page. */
const remembered = 60_000;

interface Followed {
  stop: () => void;
  result: Promise<Result>;
  /** When it ended, by performance.now. */
  ended?: number;
}

/** The calls that agents have made to each tool since it was last idle. cancel_call stops those of every bundle. */
function agentCalls(): Map<string, Followed[]> {
  return shared("cancellable", () => new Map());
}

export function install({ hooks, connection }: Runtime): void {
  hooks.around.push((call, next) => (call.spec.cancellable ? runCancellable(connection, call, next) : next(call)));
  hooks.builtIn.push(cancelTool);
}

/**
 * Runs a call that its caller can stop. Before it is sent, as while it awaits approval, stopping it is up to the page.
 * After that the server is asked to.
 */
function runCancellable(connection: Connection, options: Call, run: (call: Call) => Promise<Result>): Promise<Result> {
  const { spec } = options;
  const stopping = new AbortController();
  let sent: [cancelURL: string, request: Post] | undefined;
  let asked = false;
  const stop = async (): Promise<void> => {
    stopping.abort();
    if (!sent || asked) return;
    asked = true;
    // The call's own request brings the result. This one is repeated only until the server has had it.
    for (const pause of [400, 1500, 0]) {
      if (call.ended || (await post(connection, ...sent))) return;
      await sleep(pause);
    }
    asked = false;
  };
  const onSend = (request: RequestInit): void => {
    if (isWrite(spec)) sent = [routeURL(connection, `cancel/${spec.name}`), { ...request, progress: undefined }];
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
    const earlier = agentCalls().get(spec.name) ?? [];
    agentCalls().set(spec.name, [...earlier.filter(({ ended }) => !ended), call]);
    schedule(); // A simulator may call a tool that is not offered, so cancel_call may not name it yet.
  }
  return call.result;
}

/**
 * Returns cancel_call, if there is a tool for it to stop. A host that cancels a call throws its result away, and some hosts cannot cancel at
 * all, so this is how an agent stops a write and learns what became of it.
 */
function cancelTool(offered: Map<string, Offer>, listing: Listing): Offer | undefined {
  const isRecent = ({ ended }: Followed): boolean => !ended || performance.now() - ended < remembered;
  const all = runtimes()
    .flatMap(ownSpecs)
    .flatMap(({ name, cancellable }) => (cancellable ? name : []));
  const present = all.filter((name) => offered.has(name) || agentCalls().get(name)?.some(isRecent));
  if (!present.length) return;
  const names = listing === "exact" ? present : all;
  const tool = { type: "string", description: "The tool whose call to stop.", enum: names };
  return {
    name: toolName,
    description:
      "Stop your running calls to a slow tool, and learn whether each stopped or had finished. After you have given up on a call, this tells how it ended.",
    inputSchema: { type: "object", properties: { tool }, required: ["tool"] },
    version: `${names}`,
    run: stopCalls,
  };
}

async function stopCalls(input: unknown): Promise<Result> {
  const name = (input as { tool?: unknown } | null)?.tool;
  if (typeof name !== "string" || !specOf(name)?.cancellable) {
    return failure("INVALID_INPUT", "tool: give the name of a tool that can be cancelled");
  }
  const calls = agentCalls().get(name);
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
