import { memberSchema, type Schema } from "./spec.ts";

/** Parses JSON, keeping as a string any integer that JavaScript would round. */
export function parseExactly(text: string): unknown {
  const keepDigits = (_key: string, value: unknown, context?: { source?: string }): unknown => {
    const source = context?.source ?? "";
    return /^-?\d{16,}$/.test(source) && source !== `${value}` ? source : value;
  };
  return JSON.parse(text, /\d{16}/.test(text) ? keepDigits : undefined);
}

/** Writes an input as JSON. It throws if a number in it may have been rounded, or has no form in JSON. */
export function stringifyExactly(input: unknown, schema: Schema): string {
  const text = JSON.stringify(input, (_key, value: unknown) => (typeof value === "bigint" ? `${value}` : value));
  const check = (value: unknown, rule: Schema | undefined, path: string): void => {
    if (typeof value === "number") {
      if (!Number.isFinite(value) || (Math.abs(value) >= 2 ** 53 && rule?.type !== "number")) {
        throw Error(`${path}: a browser cannot hold this number exactly; send its digits as a string, in quotes`);
      }
    } else if (typeof value === "object") {
      for (const [key, member] of Object.entries(value ?? {})) {
        check(
          member,
          memberSchema(rule, key),
          Array.isArray(value) ? `${path}[${key}]` : path ? `${path}.${key}` : key,
        );
      }
    }
  };
  check(input, schema, "");
  return text;
}
