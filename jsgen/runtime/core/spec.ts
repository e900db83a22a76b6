export type Values = Record<string, unknown>;

/** The keywords of JSON Schema that the runtime reads. */
export interface Schema {
  type?: string;
  title?: string;
  description?: string;
  format?: string;
  default?: unknown;
  required?: string[];
  properties?: Record<string, Schema>;
  additionalProperties?: Schema;
  items?: Schema;
  enum?: unknown[];
  examples?: unknown[];
  const?: unknown;
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
  $ref?: string;
  $defs?: Record<string, Schema>;
}

/** One tool as the bundle knows it: its entry in the manifest, without what only the type declarations need. */
export interface Spec {
  name: string;
  title?: string;
  description: string;
  inputSchema: Schema;
  /** The input with the fields that the page fills in, if it has any. */
  callSchema?: Schema;
  /** The shape of a successful result's data. */
  dataSchema?: Schema;
  annotations?: { readOnlyHint?: boolean; untrustedContentHint?: boolean };
  version: string;
  /** Changes when the schema of the result does. */
  outputVersion?: string;
  /** How long the server lets the handler run. */
  timeoutMs?: number;
  scopes?: string[];
  scopeFields?: string[];
  personFields?: string[];
  secrets?: string[];
  confirm?: boolean;
  /** The server words the question. */
  asks?: boolean;
  page?: boolean;
  form?: "auto" | "review";
  takesFiles?: boolean;
  /** The paths of the fields to which a scope gives choices. */
  choiceFields?: string[];
  /** The tool is offered only if the server says that this person may use it. */
  authorizedOnly?: boolean;
  cancellable?: boolean;
}

/** Reports whether the tool may change something on the server, and so must never run twice. */
export function isWrite(spec: Spec): boolean {
  return !spec.annotations?.readOnlyHint && !spec.page;
}

/** Returns the schema of a field that an object declares. A key such as "constructor" finds nothing inherited. */
export function fieldSchema(schema: Schema | undefined, key: string): Schema | undefined {
  return schema?.properties && Object.hasOwn(schema.properties, key) ? schema.properties[key] : undefined;
}

/** Returns the schema of an array's item or an object's member. For one that may be null, it is the other choice. */
export function memberSchema(schema: Schema | undefined, key: string): Schema | undefined {
  const member = schema?.items ?? fieldSchema(schema, key) ?? schema?.additionalProperties;
  return member?.anyOf?.[0] ?? member;
}

export function isNullable(schema: Schema | undefined): boolean {
  return !!schema?.anyOf?.some(({ type }) => type === "null");
}

/** Reports whether a schema is that of webmcp.File, by the mark that the generator gives it. */
export function isFile(schema: Schema | undefined): boolean {
  return !!schema && Symbol.for("webmcp.file") in Object(schema);
}
