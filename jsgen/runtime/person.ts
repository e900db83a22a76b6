// Takes the fields that only the person fills in from the dialog to the handler, and keeps them from the agent.

import { approvalOf, approve, awaitAnswer } from "./confirm.ts";
import { askByDialog } from "./confirm-dialog.ts";
import type { Fault, Result } from "./contract.ts";
import { echoDetector } from "./echo.ts";
import { parseExactly, stringifyExactly, withFloats } from "./json.ts";
import { controlsFor, isWithin } from "./person-controls.ts";
import { failure } from "./result.ts";
import type { Spec } from "./spec.ts";
import { type Run, type SendOptions, state, type Values } from "./state.ts";

const hidden = "[from the person]";
/** A shorter value, such as 3, is in too many other texts to be searched for. It is hidden only under its field's name. */
const shortestSought = 4;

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
    const result = await run(stringifyExactly({ ...input, ...values }, spec), options, hider(values));
    const faults = faultsOf(spec, result, entered);
    if (!faults) return withoutValues(spec, result, values);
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

/** Copies a result without what the person entered, wherever the handler has put it. */
export function withoutValues(spec: Spec, result: Result, values: Values): Result {
  const hide = hider(values);
  if (result.success)
    return { ...result, data: hide(result.data), ...(result.warning && { warning: hide(result.warning) }) };
  const faults = result.error.faults?.map((fault) => {
    const { path, message } = fault;
    return { path, message: isPersons(spec, fault) ? "the person has to give this, or to correct it" : message };
  });
  const message = faults?.map((fault) => `${fault.path}: ${fault.message}`).join("\n") ?? result.error.message;
  const shown = faults?.map((fault) => ({ ...fault, message: hide(fault.message) }));
  return { ...result, error: { ...result.error, message: hide(message), ...(shown && { faults: shown }) } };
}

/** Returns a function that copies JSON, with a mark for each value that is, or repeats, one of the person's. */
function hider(values: Values): <Value>(value: Value) => Value {
  const texts = Object.values(values)
    .flat()
    .flatMap((value) => {
      // A file is known by its name and by the end of its content, whose start many files share.
      const { name, data } = value as Partial<Record<string, string>>;
      return typeof value === "object"
        ? [name ?? "", data?.slice(-32) ?? ""]
        : typeof value === "boolean"
          ? []
          : [`${value}`];
    });
  const isEcho = echoDetector(texts.filter(({ length }) => length >= shortestSought));
  const replace = (key: string, value: unknown): unknown => {
    const isNamed = Object.hasOwn(values, key) && value !== null;
    return isNamed || (/string|number/.test(typeof value) && isEcho(`${value}`)) ? hidden : value;
  };
  return (value) => JSON.parse(JSON.stringify(value ?? null, replace));
}
