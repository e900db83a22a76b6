// Makes an input from a schema, for a developer to edit.

import type { Schema } from "./api.ts";

const formats: Record<string, string> = {
  "date-time": "2030-01-31T09:00:00Z",
  date: "2030-01-31",
  time: "09:00:00Z",
  duration: "PT1H",
  email: "ada@example.com",
  uri: "https://example.com/",
  hostname: "example.com",
  ipv4: "192.0.2.1",
  ipv6: "2001:db8::1",
  uuid: "00000000-0000-4000-8000-000000000000",
};

/** This ends a type that requires itself. */
const maxDepth = 8;

/** Returns a value with only the required fields, since an optional one could overwrite something. */
export function exampleOf(schema: Schema, root: Schema = schema, depth = 0): unknown {
  const inner = (part: Schema = {}): unknown => (depth < maxDepth ? exampleOf(part, root, depth + 1) : null);
  const first = (keyword: string): unknown => (schema[keyword] as unknown[] | undefined)?.[0];
  const given = first("examples") ?? schema.default ?? schema.const ?? first("enum");
  if (given !== undefined) return given;
  if (typeof schema.$ref === "string") return inner(resolve(schema.$ref, root));
  const branch = first("anyOf") ?? first("oneOf") ?? first("allOf");
  if (branch && !schema.properties) return inner(branch as Schema);

  switch ([schema.type].flat()[0] ?? (schema.properties && "object")) {
    case "object":
      return Object.fromEntries((schema.required ?? []).map((name) => [name, inner(schema.properties?.[name])]));
    case "array":
      return Array.from({ length: Math.min(Number(schema.minItems ?? 1), 10) }, () => inner(schema.items));
    case "string": {
      const length = Math.min(Number(schema.minLength ?? 0), 100);
      return formats[`${schema.format}`] ?? "text".padEnd(length, "x").slice(0, Number(schema.maxLength ?? 100));
    }
    case "integer":
    case "number": {
      const least = schema.minimum ?? Number(schema.exclusiveMinimum ?? 0) + 1;
      return Math.min(Math.max(Number(least), 1), Number(schema.maximum ?? Number.POSITIVE_INFINITY));
    }
    case "boolean":
      return false;
  }
  return null;
}

function resolve(reference: string, root: Schema): Schema | undefined {
  const steps = reference.split("/").slice(1);
  return steps.reduce<Schema | undefined>((at, step) => at?.[decodeURIComponent(step)] as Schema | undefined, root);
}
