import type { Result, ToolError } from "./contract.ts";
import { echoDetector } from "./echo.ts";
import { parseExactly } from "./json.ts";
import { fieldSchema, memberSchema, type Schema, type Spec } from "./spec.ts";
import type { CallEvent } from "./state.ts";

const hidden = "[secret]";
const withheld = "The details are left out, because this tool handles secrets.";

/**
 * Copies an event without its secrets. A search of text can never be complete, so a text that repeats a secret is
 * replaced whole, and an error's words are left out whatever they say.
 */
export function mask(spec: Spec, event: CallEvent): CallEvent {
  try {
    return maskByField(spec, event);
  } catch {
    // A value can be nested too deeply to walk. The call must go on all the same.
    if (event.phase === "call") return { ...event, input: hidden };
    const { result } = event;
    const error = (code: string): Result => ({ success: false, error: { code, message: withheld } });
    return { ...event, input: hidden, result: result.success ? { ...result, data: hidden } : error(result.error.code) };
  }
}

function maskByField(spec: Spec, event: CallEvent): CallEvent {
  const secrets: string[] = [];
  collectSecrets(spec, event.input, spec.inputSchema, secrets);
  if (event.phase === "result" && event.result.success) collectSecrets(spec, event.result.data, undefined, secrets);
  const isEcho = echoDetector(secrets);

  const copy = (value: unknown, schema: Schema | undefined, isResult: boolean): unknown => {
    if (value === null) return value;
    if (typeof value !== "object") {
      const echoes = typeof value !== "boolean" && isEcho(`${value}`);
      return echoes || !(isResult || isScalar(schema)) ? hidden : value;
    }
    if (Array.isArray(value)) return value.map((item) => copy(item, memberSchema(schema, ""), isResult));
    return Object.fromEntries(
      Object.entries(value).map(([key, member]) => {
        if (isSecretName(spec, key)) return [key, member === null ? null : hidden];
        const keyIsEcho = !fieldSchema(schema, key) && isEcho(key);
        return [keyIsEcho ? hidden : key, copy(member, memberSchema(schema, key), isResult)];
      }),
    );
  };

  // The input is unchecked, so a value that the schema has no place for may be a misplaced secret.
  const input = copy(event.input, spec.inputSchema, false);
  if (event.phase === "call") return { ...event, input };
  const result: Result = event.result.success
    ? { ...event.result, data: copy(event.result.data, spec.dataSchema?.anyOf?.[0] ?? spec.dataSchema, true) }
    : { success: false, error: withoutWords(spec, event.result.error, isEcho) };
  return { ...event, input, result };
}

function isSecretName(spec: Spec, key: string): boolean {
  return !!spec.secrets?.includes(key);
}

function isScalar(schema: Schema | undefined): boolean {
  return !!schema?.type && schema.type !== "object" && schema.type !== "array";
}

/** Adds the text of each secret in a value to found. The server may repair a misplaced secret, so those count too. */
function collectSecrets(spec: Spec, value: unknown, schema: Schema | undefined, found: string[]): void {
  if (typeof value === "string" && (schema?.type === "object" || schema?.type === "array")) {
    const parsed = parseIfJSON(value);
    if (typeof parsed === "object") collectSecrets(spec, parsed, schema, found);
    else found.push(value);
  } else if (typeof value === "object") {
    for (const [key, member] of Object.entries(value ?? {})) {
      const place = memberSchema(schema, key);
      const mistyped = schema?.properties && !place && !spec.scopeFields?.includes(key);
      if (mistyped || isSecretName(spec, key)) collectAll(member, place, found);
      else collectSecrets(spec, member, place, found);
    }
  }
}

/** Adds every string and number in a secret value to found, and the keys of any map in it. */
function collectAll(value: unknown, schema: Schema | undefined, found: string[]): void {
  if (typeof value === "string" || typeof value === "number") {
    found.push(`${value}`);
    const parsed = typeof value === "string" && !isScalar(schema) && parseIfJSON(value);
    if (typeof parsed === "object") collectAll(parsed, schema, found);
  } else if (typeof value === "object") {
    for (const [key, member] of Object.entries(value ?? {})) {
      if (!Array.isArray(value) && !fieldSchema(schema, key)) found.push(key);
      collectAll(member, memberSchema(schema, key), found);
    }
  }
}

function parseIfJSON(text: string): unknown {
  try {
    return parseExactly(text);
  } catch {
    return undefined;
  }
}

/** Keeps what a page can act on: an error's code, ID and time to wait, and which fields were at fault. */
function withoutWords(spec: Spec, error: ToolError, isEcho: (text: string) => boolean): ToolError {
  const faults = error.faults?.map(({ path }) => ({ path: declaredPart(spec, path), message: withheld }));
  // A code in capitals is one of the application's constants, even if a short secret happens to be in it.
  const code = /^[A-Z_]+$/.test(error.code) || !isEcho(error.code) ? error.code : hidden;
  return { ...error, code, message: withheld, ...(faults && { faults }) };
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
