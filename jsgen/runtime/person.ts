// Takes the fields that only the person fills in from the dialog to the handler, and keeps them from the agent.

import { approvalOf, approve, awaitAnswer } from "./confirm.ts";
import { askByDialog } from "./confirm-dialog.ts";
import type { Fault, Result } from "./contract.ts";
import { parseExactly, stringifyExactly, withFloats } from "./json.ts";
import { controlsFor, isWithin } from "./person-controls.ts";
import { type Hide, hider } from "./person-hide.ts";
import { failure } from "./result.ts";
import type { Spec } from "./spec.ts";
import { type Run, type SendOptions, state, type Values, type Without } from "./state.ts";
import { destination } from "./visit.ts";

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
    const without = withoutValues(spec, values);
    const result = await run(stringifyExactly({ ...input, ...values }, spec), options, without.report);
    const faults = faultsOf(spec, result, entered);
    if (!faults) return without.result(result);
    controls.blame(faults);
  }
}

function isPersons({ personFields = [] }: Spec, { path }: Fault): boolean {
  return personFields.some((field) => isWithin(path, field));
}

/** Returns the faults of a result, if the person can mend them all. */
function faultsOf(spec: Spec, result: Result, entered: Values): Fault[] | undefined {
  if (result.success) return;
  const { code, message, faults } = result.error;
  const file = Object.keys(entered).find((field) => [entered[field]].flat()[0] instanceof File);
  if (code === "INPUT_TOO_LARGE" && file) return [{ path: file, message, keyword: "maxBytes" }];
  return faults?.length && faults.every((fault) => isPersons(spec, fault)) ? faults : undefined;
}

/** Returns functions that leave out what the person entered, wherever the handler has put it. */
export function withoutValues(spec: Spec, values: Values): Without {
  const hide = hider(spec, values);
  return {
    result: (result) => hideInResult(spec, result, hide),
    report: (report) => Object.fromEntries(Object.entries(report).map(([key, value]) => [key, hide(value)])),
  };
}

function hideInResult(spec: Spec, result: Result, hide: Hide): Result {
  if (result.success) {
    const { data, warning, location } = result;
    return {
      ...result,
      data: hide(data, spec.dataSchema?.anyOf?.[0] ?? spec.dataSchema),
      ...(warning && { warning: hide(warning) }),
      ...(location && { location: hide(location), [destination]: location }),
    };
  }
  const faults = result.error.faults?.map((fault) => {
    const { path, message } = fault;
    return { path, message: isPersons(spec, fault) ? "the person has to give this, or to correct it" : message };
  });
  const message = faults?.map((fault) => `${fault.path}: ${fault.message}`).join("\n") ?? result.error.message;
  const shown = faults?.map((fault) => ({ path: hide(fault.path), message: hide(fault.message) }));
  return { ...result, error: { ...result.error, message: hide(message), ...(shown && { faults: shown }) } };
}
