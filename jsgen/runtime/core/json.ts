// JavaScript rounds integers from 2^53 up, so in a page such an integer is a string of its digits.

import { memberSchema, type Schema, type Spec } from "./spec.ts";

/** Parses JSON, keeping as a string any integer that JavaScript would round. */
export function parseExactly(text: string): unknown {
  const keepDigits = (_key: string, value: unknown, context?: { source?: string }): unknown => {
    const source = context?.source ?? "";
    // Go writes a float such as 1e20 in full. One past every 64-bit integer stays a number if nothing is lost.
    const isFloat = Math.abs(value as number) > 2 ** 64 && source === `${value}`;
    return /^-?\d{16,}$/.test(source) && !Number.isSafeInteger(value) && !isFloat ? source : value;
  };
  return JSON.parse(text, /\d{16}/.test(text) ? keepDigits : undefined);
}

/** Turns back into numbers the floats of a result that parseExactly took for long integers. */
export function withFloats(value: unknown, schema: Schema | undefined): unknown {
  if (schema?.type === "number" && typeof value === "string" && value === `${Number(value)}`) return Number(value);
  if (schema && value && typeof value === "object") {
    const members = value as Record<string, unknown>;
    for (const key of Object.keys(members)) members[key] = withFloats(members[key], memberSchema(schema, key));
  }
  return value;
}

/** Writes a tool's input as JSON, with a long integer's digits bare. It throws as refuseRoundedNumbers does. */
export function stringifyExactly(input: unknown, { callSchema, inputSchema }: Spec): string {
  const { rawJSON = String } = JSON as { rawJSON?: (text: string) => unknown };
  const schemas = new Map<unknown, Schema | undefined>();
  const text = JSON.stringify(input, function (this: unknown, key: string, value: unknown) {
    const schema = schemas.has(this) ? memberSchema(schemas.get(this), key) : (callSchema ?? inputSchema);
    if (typeof value === "object") schemas.set(value, schema);
    if (typeof value === "bigint") return schema?.type === "string" ? `${value}` : rawJSON(`${value}`);
    const isDigits = typeof value === "string" && /^-?[1-9]\d{15,}$/.test(value);
    return isDigits && (schema?.type === "integer" || schema?.type === "number") ? rawJSON(value) : value;
  });
  refuseRoundedNumbers(input, callSchema ?? inputSchema);
  return text;
}

/** Throws, with the path of the field, if a number in an input may have been rounded or has no form in JSON. */
export function refuseRoundedNumbers(value: unknown, schema: Schema | undefined, path = ""): void {
  if (typeof value === "number") {
    const fault = (message: string) => Object.assign(Error(message), { path });
    if (!Number.isFinite(value)) throw fault(`is ${value}; give a finite number`);
    if (Math.abs(value) >= 2 ** 53 && schema?.type !== "number") {
      throw fault("a browser cannot hold this number exactly; send its digits as a string, in quotes");
    }
  } else if (typeof value === "object") {
    for (const [key, member] of Object.entries(value ?? {})) {
      const inner = Array.isArray(value) ? `${path}[${key}]` : path ? `${path}.${key}` : key;
      refuseRoundedNumbers(member, memberSchema(schema, key), inner);
    }
  }
}
