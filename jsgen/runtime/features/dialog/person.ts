// Takes the fields that only the person fills in from the dialog to the handler. The server keeps them from the agent.

import type { Fault, Result } from "../../core/contract.ts";
import { parseExactly, stringifyExactly, withFloats } from "../../core/json.ts";
import { failure, pageOnly } from "../../core/result.ts";
import type { Spec, Values } from "../../core/spec.ts";
import type { Call, Runtime } from "../../page/runtime.ts";
import { encodeFiles } from "../files.ts";
import { approvalOf, approve, awaitAnswer, callURL, dryRun } from "./approval.ts";
import { askByDialog } from "./dialog.ts";
import { controlsFor, isWithin } from "./person-controls.ts";

export function install(runtime: Runtime): void {
  runtime.hooks.around.push((call, next) =>
    call.spec.personFields && call.source !== "human" && call.body
      ? askAndSend(runtime, call, call.body, next)
      : next(call),
  );
}

/** Asks for the person's fields, and asks again for as long as the server finds fault with them alone. */
async function askAndSend(
  runtime: Runtime,
  call: Call,
  body: string,
  next: (call: Call) => Promise<Result>,
): Promise<Result> {
  const { spec, signal } = call;
  const address = callURL(runtime, spec.name);
  const refused = await dryRun(runtime, call);
  if (refused) return refused;
  const fields = spec.personFields ?? [];
  const input = withFloats(parseExactly(body), spec.callSchema) as Values;
  if (typeof input !== "object") return failure("INVALID_INPUT", "The input must be an object.");
  const given = fields.find((field) => Object.hasOwn(input, field) && input[field] !== null);
  if (given)
    return failure("INVALID_INPUT", `${given}: only the person gives this; leave it out, and they will be asked`);

  const approval = approvalOf(runtime, spec, body, signal);
  const controls = controlsFor(runtime, spec);
  // The dialog shows the call as the plain one would, so it stands in for that, though not for the site's own.
  let refusal =
    spec.confirm && !spec.asks && runtime.settings.confirm ? await approve(runtime, approval, address) : undefined;
  for (;;) {
    refusal ??= await awaitAnswer(runtime, approval, address, () =>
      askByDialog(runtime, approval, { controls: controls.element }),
    );
    if (refusal) return refusal;
    const entered = controls.read();
    const values = (spec.takesFiles ? await encodeFiles(entered) : entered) as Values;
    const result = await next({ ...call, body: stringifyExactly({ ...input, ...values }, spec) });
    const faults = faultsOf(spec, result, entered);
    if (!faults) return result;
    controls.blame(faults);
  }
}

function isPersons({ personFields = [] }: Spec, { path }: Fault): boolean {
  return personFields.some((field) => isWithin(path, field));
}

/** Returns the faults of a result, if the person can fix them all. */
function faultsOf(spec: Spec, result: Result, entered: Values): Fault[] | undefined {
  if (result.success) return;
  const { code, message, faults } = pageOnly.get(result)?.error ?? result.error;
  const file = Object.keys(entered).find((field) => [entered[field]].flat()[0] instanceof File);
  if (code === "INPUT_TOO_LARGE" && file) return [{ path: file, message, keyword: "maxBytes" }];
  return faults?.length && faults.every((fault) => isPersons(spec, fault)) ? faults : undefined;
}
