// Has the person approve an agent's call: by the plain dialog, or by the question that the server words.

import { askByDialog, unanswered } from "./confirm-dialog.ts";
import type { Approval, Question, Result } from "./contract.ts";
import { withDefaults } from "./defaults.ts";
import { parseExactly, withFloats } from "./json.ts";
import { headersFor, post, routeURL } from "./request.ts";
import { cancelled, failure } from "./result.ts";
import { isFile, isWrite, memberSchema, type Schema, type Spec } from "./spec.ts";
import { type Post, type Reply, type Run, type SendOptions, state } from "./state.ts";

/** How many times the person is asked about one call whose question keeps changing. */
const mostQuestions = 5;

/** Runs a call that needs the plain dialog, or the person's own fields. */
export async function confirm(spec: Spec, body: string, options: SendOptions, run: Run): Promise<Result> {
  const address = routeURL("call/", spec.name);
  const refusal = await check(spec, body, options);
  if (refusal) return refusal;
  if (spec.personFields && state.parts.person) return state.parts.person(spec, body, options, run, address);
  return (await approve(approvalOf(spec, body, options.signal), address)) ?? run(body, options);
}

/** Returns the refusal that the call would get, so that no one is asked in vain. */
async function check(spec: Spec, body: string, { source, signal }: SendOptions): Promise<Result | undefined> {
  const url = routeURL("check/", spec.name);
  const headers = await headersFor({ ...spec, annotations: { readOnlyHint: true } }, source);
  headers.set("Content-Type", "application/json");
  const reply = await post(url, { headers, body, signal: signal ?? null });
  return reply && !saysNothing(reply) ? reply.result : undefined;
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
  spec: Spec,
  { headers, body }: Post,
  signal: AbortSignal | undefined,
): Promise<Reply | undefined> {
  const sent = headers as Headers;
  if (!isWrite(spec) || typeof body !== "string" || sent.get("Webmcp-Source") === "human") return;
  const deadline = spec.timeoutMs ? AbortSignal.timeout(spec.timeoutMs) : undefined;
  const either = AbortSignal.any([signal, deadline].filter((each) => !!each));
  return post(routeURL("check/", spec.name), { headers: sent, body, signal: either });
}

/** Sends a call, and sends it again with the person's approval for as long as the server has a question about it. */
export async function answerQuestions(
  spec: Spec,
  init: Post,
  signal: AbortSignal | undefined,
  send: () => Promise<Reply | undefined>,
): Promise<Reply | undefined> {
  const address = routeURL("call/", spec.name);
  const headers = init.headers as Headers;
  const first = await firstQuestion(spec, init, signal);
  if (signal?.aborted) return { result: cancelled(), response: new Response() };
  for (let asked = 0; ; asked++) {
    const reply = !asked && first && !saysNothing(first) ? first : await send();
    if (!reply || reply.result.success) return reply;
    const needed = reply.result.error as { question?: Question; approval?: string };
    if (!needed.question) return reply;
    const refusal =
      asked < mostQuestions
        ? await approve({ ...approvalOf(spec, init.body, signal), question: needed.question }, address, asked > 0)
        : failure("CONFLICT", "What the call would do kept changing while the person was asked, and nothing was done.");
    if (refusal) return { ...reply, result: refusal };
    // A token may have expired while the person thought, and the server may have restarted.
    for (const [name, value] of await headersFor(spec, undefined)) {
      if (headers.has(name) && name !== "idempotency-key") headers.set(name, value);
    }
    headers.set("Webmcp-Approval", `${needed.approval}`);
  }
}

/** Describes a call to whoever asks the person. A form's body is not read, since the form shows it. */
export function approvalOf(spec: Spec, body: unknown, signal: AbortSignal | undefined): Approval {
  const { name: tool, title, description } = spec;
  const input = withFloats(parseExactly(typeof body === "string" ? body : "{}"), spec.inputSchema);
  for (const field of spec.personFields ?? []) delete (input as Record<string, unknown>)[field];
  const whole = withDefaults(input, spec.callSchema ?? spec.inputSchema);
  for (const field of spec.personFields ?? []) delete (whole as Record<string, unknown>)[field];
  const labelled = state.parts.labelled?.(spec, whole) ?? whole;
  const shown = spec.takesFiles ? withFilesNamed(labelled, spec.inputSchema) : labelled;
  return { tool, title, description, input, shown, signal };
}

/** Asks by the application's function, or else by the dialog. */
export function approve(approval: Approval, address: string, hasChanged = false): Promise<Result | undefined> {
  const { confirm: own } = state.settings;
  return awaitAnswer(approval, address, () => (own ? own(approval) : askByDialog(approval, { hasChanged })));
}

/**
 * Waits for the person. Only the answer true approves the call, and only while it would still go to the address that it
 * was made for. It returns the call's result if the call must not be sent.
 */
export async function awaitAnswer(
  { tool, signal }: Approval,
  address: string,
  ask: () => unknown,
): Promise<Result | undefined> {
  if (signal?.aborted) return cancelled();
  let answer: unknown;
  state.approvalsAwaited++;
  try {
    answer = await ask();
  } finally {
    state.approvalsAwaited--;
  }
  if (signal?.aborted) return cancelled();
  if (answer === true && address === routeURL("call/", tool)) return;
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
