// Takes the fields that only the person fills in from the dialog to the handler. The server keeps them from the agent.

import { approvalOf, approve, awaitAnswer } from "./confirm.ts";
import { askByDialog } from "./confirm-dialog.ts";
import type { Fault, Result } from "./contract.ts";
import { parseExactly, stringifyExactly, withFloats } from "./json.ts";
import { controlsFor, isWithin } from "./person-controls.ts";
import { failure, pageOnly } from "./result.ts";
import type { Spec } from "./spec.ts";
import { type Run, type SendOptions, state, type Values } from "./state.ts";

/** Asks for the person's fields, and asks again for as long as the server finds fault with them alone. */
export async function person(
  spec: Spec,
  body: string,
  options: SendOptions,
  run: Run,
  address: string,
): Promise<Result> {
  const fields = spec.personFields ?? [];
  const input = withFloats(parseExactly(body), spec.callSchema) as Values;
  if (typeof input !== "object") return failure("INVALID_INPUT", "The input must be an object.");
  const given = fields.find((field) => Object.hasOwn(input, field) && input[field] !== null);
  if (given)
    return failure("INVALID_INPUT", `${given}: only the person gives this; leave it out, and they will be asked`);

  const approval = approvalOf(spec, body, options.signal);
  const controls = controlsFor(spec);
  // The dialog shows the call as the plain one would, so it stands in for that, though not for the site's own.
  let refusal = spec.confirm && !spec.asks && state.settings.confirm ? await approve(approval, address) : undefined;
  for (;;) {
    refusal ??= await awaitAnswer(approval, address, () => askByDialog(approval, { controls: controls.element }));
    if (refusal) return refusal;
    const entered = controls.read();
    const values = (spec.takesFiles ? await state.parts.files?.(entered) : entered) as Values;
    const result = await run(stringifyExactly({ ...input, ...values }, spec), options);
    const faults = faultsOf(spec, result, entered);
    if (!faults) return result;
    controls.blame(faults);
  }
}

function isPersons({ personFields = [] }: Spec, { path }: Fault): boolean {
  return personFields.some((field) => isWithin(path, field));
}

/** Returns the faults of a result, if the person can mend them all. */
function faultsOf(spec: Spec, result: Result, entered: Values): Fault[] | undefined {
  if (result.success) return;
  const { code, message, faults } = pageOnly.get(result)?.error ?? result.error;
  const file = Object.keys(entered).find((field) => [entered[field]].flat()[0] instanceof File);
  if (code === "INPUT_TOO_LARGE" && file) return [{ path: file, message, keyword: "maxBytes" }];
  return faults?.length && faults.every((fault) => isPersons(spec, fault)) ? faults : undefined;
}
