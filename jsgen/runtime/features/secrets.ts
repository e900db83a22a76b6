// Keeps secrets out of the page's events. The server makes the masked copies, and where there is none, no value is shown.

import type { Result } from "../core/contract.ts";
import { pageOnly } from "../core/result.ts";
import { fieldSchema, memberSchema, type Schema, type Spec } from "../core/spec.ts";
import type { CallEvent, Runtime } from "../page/runtime.ts";

const hidden = "[secret]";
const withheld = "The details are left out, because this tool handles secrets.";
/** A deeper value is hidden whole, so that walking it cannot overflow the stack. */
const maxDepth = 64;

export function install({ hooks }: Runtime): void {
  hooks.mask = withoutSecrets;
}

/** Copies an event without its secrets. The result is the call's own, if the call has ended. */
function withoutSecrets(spec: Spec, event: CallEvent, result?: Result): CallEvent {
  const masked = result && pageOnly.get(result);
  const input = masked?.input ?? outline(event.input, spec.inputSchema, maxDepth);
  if (event.phase === "call") return { ...event, input };
  const shown = masked?.result ?? event.result;
  if (shown.success) return { ...event, input, result: masked?.result ?? { success: true, data: hidden } };
  // No search of an error's words is complete, so they are left out whatever they say.
  const faults = shown.error.faults?.map(({ path }) => ({ path: declaredPart(spec, path), message: withheld }));
  const error = { ...shown.error, message: withheld, ...(faults && { faults }) };
  return { ...event, input, result: { success: false, error } };
}

/** Keeps only the names that the schema declares. Any value, and any other key, may repeat a secret. */
function outline(value: unknown, schema: Schema | undefined, depth: number): unknown {
  if (value === null) return value;
  if (typeof value !== "object" || !depth) return hidden;
  const inner = (member: unknown, key: string) => outline(member, memberSchema(schema, key), depth - 1);
  if (Array.isArray(value)) return value.map((item) => inner(item, ""));
  const declared = Object.entries(value).filter(([key]) => fieldSchema(schema, key));
  return schema?.properties ? Object.fromEntries(declared.map(([key, member]) => [key, inner(member, key)])) : hidden;
}

/** Cuts a path such as login.keys["a"] after its last declared field or index, since a map's key may be a secret. */
function declaredPart(spec: Spec, path: string): string {
  let schema: Schema | undefined = spec.inputSchema;
  let declared = "";
  for (const [step, name] of path.matchAll(/\[\d+\]|\.?([^.[]+)/gy)) {
    if (!(name === undefined ? schema?.items : fieldSchema(schema, name))) break;
    declared += step;
    schema = memberSchema(schema, name ?? "");
  }
  return declared;
}
