import type { CallEnded, CallStarted } from "./contract.ts";
import { memberSchema, type Schema, type Spec } from "./spec.ts";

const hidden = "[secret]";

/** Copies an event without its secrets. */
export function mask<Event extends CallStarted | CallEnded>(spec: Spec, event: Event): Event {
  const secrets: string[] = [];
  const copy = (value: unknown, schema: Schema | undefined, secret: boolean, leaf: Leaf): unknown => {
    if (value === null) return value;
    if (typeof value !== "object") return leaf(value, schema, secret);
    const entries = Object.entries(value).map(([key, member]): [string, unknown] => [
      key,
      copy(member, memberSchema(schema, key), secret || !!spec.secrets?.includes(key), leaf),
    ]);
    return Array.isArray(value) ? entries.map(([, member]) => member) : Object.fromEntries(entries);
  };
  // The input is unchecked, so a secret may be under a mistyped key, or inside an object sent as a string.
  const input = copy(event.input, spec.inputSchema, false, (value, schema, secret) => {
    if (secret && typeof value === "string" && value) secrets.push(value);
    return secret || !schema?.type || schema.type === "object" || schema.type === "array" ? hidden : value;
  });
  if (event.phase === "call" || !event.result.success) return { ...event, input };
  // One pattern for all the secrets reads each text once, so a mask is never searched for the next secret.
  const literals = secrets
    .sort((a, b) => b.length - a.length)
    .map((text) => text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
  const echoes = RegExp(literals.join("|") || "[]", "g");
  const data = copy(event.result.data, undefined, false, (value, _schema, secret) => {
    if (secret) return hidden;
    return typeof value === "string" ? value.replace(echoes, hidden) : value;
  });
  return { ...event, input, result: { ...event.result, data } };
}

type Leaf = (value: unknown, schema: Schema | undefined, secret: boolean) => unknown;
