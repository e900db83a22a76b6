// Has the person approve an agent's call, by the plain dialog or by the question that the server words.

import { watchActivity } from "../../page/activity.ts";
import type { Runtime } from "../../page/runtime.ts";
import { answerQuestions, approvalOf, approve, callURL, dryRun } from "./approval.ts";

export function install(runtime: Runtime): void {
  watchActivity();
  runtime.connection.ask = (...call) => answerQuestions(runtime, ...call);
  runtime.hooks.around.push(async (call, next) => {
    const { spec, body, source, signal } = call;
    if (!spec.confirm || spec.asks || spec.personFields || source === "human" || !body) return next(call);
    const address = callURL(runtime, spec.name);
    return (
      (await dryRun(runtime, call)) ??
      (await approve(runtime, approvalOf(runtime, spec, body, signal), address)) ??
      next(call)
    );
  });
}
