import { resultOf } from "../../core/call.ts";
import { type Post, type Reply, routeURL } from "../../core/connection.ts";
import type { Approval, Question, Result } from "../../core/contract.ts";
import { parseExactly, withFloats } from "../../core/json.ts";
import { headersFor, post, protocolHeaders } from "../../core/request.ts";
import { cancelled, failure } from "../../core/result.ts";
import { isFile, isWrite, memberSchema, type Schema, type Spec } from "../../core/spec.ts";
import { awaitedApprovals } from "../../page/activity.ts";
import { hiddenFrameRefusal } from "../../page/frames.ts";
import type { Call, Runtime } from "../../page/runtime.ts";
import { keepUntilReleased } from "../../page/shared.ts";
import { withDefaults } from "./defaults.ts";
import { askByDialog, unanswered, unseen } from "./dialog.ts";

/** How many times the person is asked about one call whose question keeps changing. */
const mostQuestions = 5;

export function callURL({ connection }: Runtime, tool: string): string {
  return routeURL(connection, `call/${tool}`);
}

/** Returns the refusal that a call would get, so that no one is asked in vain. */
export async function dryRun(
  { connection }: Runtime,
  { spec, body = "{}", source, signal }: Call,
): Promise<Result | undefined> {
  const url = routeURL(connection, `check/${spec.name}`);
  const headers = await protocolHeaders(connection, spec, source);
  const reply = await post(connection, url, { headers, body, signal: signal ?? null });
  return reply && !saysNothing(reply) ? resultOf(connection, url, reply) : undefined;
}

/** Reports whether the reply to a check has neither a refusal nor a question. */
function saysNothing({ result, response, foreign }: Reply): boolean {
  if (result.success || (result.error.code === "NEEDS_APPROVAL" && !("question" in result.error))) return true;
  // A site may have mounted only some of the registry's routes.
  return !!foreign && [200, 404, 405].includes(response.status);
}

/**
 * Gets a write's question from the route that runs nothing. A call may run unasked, so if the call's own reply brought
 * the question and was lost, no one could say that nothing was done. A form's post has no such route.
 */
async function firstQuestion(
  { connection }: Runtime,
  spec: Spec,
  { headers, body }: Post,
  signal: AbortSignal | undefined,
): Promise<Reply | undefined> {
  const sent = headers as Headers;
  if (!isWrite(spec) || typeof body !== "string" || sent.get("Webmcp-Source") === "human") return;
  const deadline = spec.timeoutMs ? AbortSignal.timeout(spec.timeoutMs) : undefined;
  const either = AbortSignal.any([signal, deadline].filter((each) => !!each));
  return post(connection, routeURL(connection, `check/${spec.name}`), { headers: sent, body, signal: either });
}

/** Sends a call, and sends it again with the person's approval for as long as the server has a question about it. */
export async function answerQuestions(
  runtime: Runtime,
  spec: Spec,
  init: Post,
  signal: AbortSignal | undefined,
  send: () => Promise<Reply | undefined>,
): Promise<Reply | undefined> {
  const address = callURL(runtime, spec.name);
  const headers = init.headers as Headers;
  const first = await firstQuestion(runtime, spec, init, signal);
  if (signal?.aborted) return { result: cancelled(), response: new Response() };
  for (let asked = 0; ; asked++) {
    const reply = !asked && first && !saysNothing(first) ? first : await send();
    if (!reply || reply.result.success) return reply;
    const needed = reply.result.error as { question?: Question; approval?: string };
    if (!needed.question) return reply;
    const refusal =
      asked < mostQuestions
        ? await approve(
            runtime,
            { ...approvalOf(runtime, spec, init.body, signal), question: needed.question },
            address,
            asked > 0,
          )
        : failure("CONFLICT", "What the call would do kept changing while the person was asked, and nothing was done.");
    if (refusal) return { ...reply, result: refusal };
    // A token may have expired while the person thought, and the server may have restarted.
    for (const [name, value] of await headersFor(runtime.connection, spec, undefined)) {
      if (headers.has(name) && !/^(idempotency-key|content-type)$/.test(name)) headers.set(name, value);
    }
    headers.set("Webmcp-Approval", `${needed.approval}`);
  }
}

/** Describes a call to whoever asks the person. A form's body is not read, since the form shows it. */
export function approvalOf({ hooks }: Runtime, spec: Spec, body: unknown, signal: AbortSignal | undefined): Approval {
  const { name: tool, title, description } = spec;
  const input = withFloats(parseExactly(typeof body === "string" ? body : "{}"), spec.inputSchema);
  for (const field of spec.personFields ?? []) delete (input as Record<string, unknown>)[field];
  const whole = withDefaults(input, spec.callSchema ?? spec.inputSchema);
  for (const field of spec.personFields ?? []) delete (whole as Record<string, unknown>)[field];
  const labelled = hooks.withLabels?.(spec, whole) ?? whole;
  const shown = spec.takesFiles ? withFilesNamed(labelled, spec.inputSchema) : labelled;
  return { tool, title, description, input, shown, signal };
}

/** Asks by the application's function, or else by the dialog. */
export function approve(
  runtime: Runtime,
  approval: Approval,
  address: string,
  hasChanged = false,
): Promise<Result | undefined> {
  const { confirm: own } = runtime.settings;
  return awaitAnswer(runtime, approval, address, () =>
    own ? own(approval) : askByDialog(runtime, approval, { hasChanged }),
  );
}

/**
 * Waits for the person. Only the answer true approves the call, and only while it would still go to the address and
 * the record that it was made for. It returns the call's result if the call must not be sent.
 */
export async function awaitAnswer(
  runtime: Runtime,
  { tool, input, signal }: Approval,
  address: string,
  ask: () => unknown,
): Promise<Result | undefined> {
  if (signal?.aborted) return cancelled();
  let answer: unknown;
  const release = keepUntilReleased(awaitedApprovals(), {});
  try {
    answer = await ask();
  } finally {
    release();
  }
  if (signal?.aborted) return cancelled();
  const spec = runtime.specs.get(tool);
  const isShown = !spec?.scopeFields || runtime.hooks.isShown?.(spec, input);
  if (answer === true && address === callURL(runtime, tool) && isShown) return;
  if (answer === unseen) return hiddenFrameRefusal();
  if (answer === true || answer === unanswered) {
    const message = "The page changed while the person was being asked, and nothing was done.";
    return failure("CONFLICT", `${message} Check that the call is still right, then make it again.`);
  }
  return failure("DECLINED", "The person declined, and nothing was done. Ask them before trying again.");
}

function withFilesNamed(value: unknown, schema: Schema | undefined): unknown {
  if (!value || typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map((item) => withFilesNamed(item, memberSchema(schema, "")));
  if (isFile(schema)) {
    const { name, data, text } = value as Record<string, unknown>;
    const base64 = `${data}`.replace(/^data:.*,|[=\s]/g, "");
    return `${name} (${data ? Math.floor(base64.length * 0.75) : new Blob([`${text ?? ""}`]).size} B)`;
  }
  const members = Object.entries(value).map(([key, member]) => [
    key,
    withFilesNamed(member, memberSchema(schema, key)),
  ]);
  return Object.fromEntries(members);
}
