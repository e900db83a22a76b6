import { refusalOf } from "../core/result.ts";
import { refuse } from "../page/observe.ts";
import type { Runtime } from "../page/runtime.ts";

/** A file as it travels. */
interface Encoded {
  name: string;
  mediaType?: string;
  data?: string;
  text?: string;
}

export function install(runtime: Runtime): void {
  runtime.hooks.outer.push((spec, input, options, next) => {
    // A form's files go into its controls.
    if (!spec.takesFiles || (options.source === "agent" && runtime.hooks.formsOf?.(spec).length)) return next(input);
    return encodeFiles(input).then(next, (error) => refuse(runtime, spec, options, refusalOf(error)));
  });
}

/** Copies an input, with each File or Blob in it as the JSON that the server reads. */
export async function encodeFiles(value: unknown, within: unknown[] = []): Promise<unknown> {
  if (value instanceof Blob) return encode(value);
  // JSON.stringify deals with a value that writes itself, such as a Date, and reports a cycle.
  if (!value || typeof value !== "object" || "toJSON" in value || within.includes(value)) return value;
  const copy = (member: unknown) => encodeFiles(member, [...within, value]);
  const isList = Array.isArray(value) || (globalThis.FileList && value instanceof FileList);
  if (isList) return Promise.all(Array.from(value as unknown[], copy));
  const members = Object.entries(value).map(async ([key, member]) => [key, await copy(member)]);
  return Object.fromEntries(await Promise.all(members));
}

async function encode(blob: Blob): Promise<Encoded> {
  const { name = "blob", type: mediaType } = blob as File;
  try {
    return { name, mediaType, data: blob.size ? await base64Of(blob) : "" };
  } catch {
    throw Error(`The file ${name} could not be read.`);
  }
}

async function base64Of(blob: Blob): Promise<string> {
  // Node, where a client may run, has no FileReader.
  if (!globalThis.FileReader) {
    return btoa(Array.from(new Uint8Array(await blob.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(""));
  }
  const reader = new FileReader();
  await new Promise((onload, onerror) => Object.assign(reader, { onload, onerror }).readAsDataURL(blob));
  const url = reader.result as string;
  return url.slice(url.lastIndexOf(",") + 1);
}
