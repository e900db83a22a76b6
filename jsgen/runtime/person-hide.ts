// Takes what the person has entered out of all that the agent is told, and leaves the rest.

import { echoDetector } from "./echo.ts";
import { fieldSchema, memberSchema, type Schema, type Spec } from "./spec.ts";
import type { Values } from "./state.ts";

const hidden = "[from the person]";
/** Holds the place of a value while the search goes on, since a later value may be a word of the mark. */
const gap = "\uffff";
/** A shorter value, such as 3, is in too many other texts. Unless it is secret, it is sought only where it stands alone. */
const shortestSought = 4;
/** A longer value is too much for a regular expression, so a text that has it goes whole. */
const longestPattern = 1000;
/** A text that shares this many characters in a row with a file is taken to quote it. */
const quoteLength = 12;
/** Every quote from this many characters at the start of a file is sought, and as many again from the rest. */
const mostQuotes = 100_000;

/** Copies JSON with a mark in place of each of the person's values. The names that the schema declares are kept. */
export type Hide = <Value>(value: Value, schema?: Schema) => Value;

type Filter = (text: string, isNumber: boolean) => string;

export function hider(spec: Spec, values: Values): Hide {
  const texts: [text: string, isSecret: boolean][] = [];
  const filters: Filter[] = [];
  for (const [field, given] of Object.entries(values)) {
    for (const value of [given].flat()) {
      const { name = "", data } = (value ?? {}) as Partial<Record<string, string>>;
      if (data) filters.push(fileFilter(data));
      const text = typeof value === "object" ? name : typeof value === "boolean" ? "" : `${value}`.trim();
      if (text) texts.push([text, !!spec.secrets?.includes(field)]);
    }
  }
  // One value may be a part of another.
  filters.push(...texts.sort(([a], [b]) => b.length - a.length).map((each) => textFilter(...each)));
  const hide = (text: string, isNumber = false): string =>
    filters.reduce((rest, filter) => filter(rest, isNumber), text).replaceAll(gap, hidden);
  const names = Object.keys(values).flatMap((field) => [field, spec.renamedPersonFields?.[field]]);

  const copy = (value: unknown, schema: Schema | undefined): unknown => {
    if (typeof value === "string") return hide(value);
    if (typeof value === "number") return hide(`${value}`, true) === `${value}` ? value : hidden;
    if (!value || typeof value !== "object") return value;
    if (Array.isArray(value)) return value.map((item) => copy(item, memberSchema(schema, "")));
    const members = new Map<string, unknown>();
    for (const [key, member] of Object.entries(value)) {
      let shownKey = fieldSchema(schema, key) ? key : hide(key);
      if (members.has(shownKey)) shownKey += ` ${members.size + 1}`;
      members.set(shownKey, names.includes(key) && member !== null ? hidden : copy(member, memberSchema(schema, key)));
    }
    return Object.fromEntries(members);
  };
  return copy as Hide;
}

/** Replaces a value where it stands. If some part or other spelling of it is left, the whole text goes. */
function textFilter(value: string, isSecret: boolean): Filter {
  const escaped = encodeURIComponent(value.replace(/\p{Cs}/gu, "\ufffd"));
  const spellings = [value, JSON.stringify(value).slice(1, -1), escaped, escaped.replaceAll("%20", "+")];
  const any = `(?:${spellings.map((each) => each.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|")})`;
  // A word goes on with a letter and a number with a digit, but for the end of an escape. Scripts without case may have no spaces.
  const sameKind = (character: string) => ["\\d", "\\p{LC}"].find((kind) => RegExp(kind, "u").test(character)) ?? "[]";
  const asWord = `(?:(?<!${sameKind(value.slice(0, 1))})|(?<=%\\w\\w|\\\\[nrt]))${any}(?!${sameKind(value.slice(-1))})`;
  const alone = `(?<=^|["'“„«=/])${any}(?=$|["'”“»&/?#])`;
  if (value.length < shortestSought) {
    const pattern = RegExp(isSecret ? asWord : alone, "giu");
    return (text, isNumber) => (isNumber && !isSecret ? text : text.replace(pattern, gap));
  }
  const isEcho = echoDetector([value]);
  if (value.length > longestPattern) return (text) => (isEcho(text) ? gap : text);
  const anywhere = RegExp(any, "giu");
  const pattern = isSecret ? anywhere : RegExp(asWord, "giu");
  return (text) => (isEcho(text.replace(anywhere, gap)) ? gap : text.replace(pattern, gap));
}

/** Replaces a text that quotes a file, or is its start, or has the end of its base64. Many files share the start of that. */
function fileFilter(base64: string): Filter {
  const plain = (text: string): string => text.toLowerCase().replace(/\s+/g, " ").trim();
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length).map((_, i) => binary.charCodeAt(i));
  const content = plain(new TextDecoder().decode(bytes));
  const length = Math.max(shortestSought, Math.min(quoteLength, content.length));
  const quotes = new Set<string>();
  for (let at = 0; at + length <= content.length; at += at < mostQuotes ? 1 : Math.ceil(content.length / mostQuotes)) {
    quotes.add(content.slice(at, at + length));
  }
  return (text) => {
    const shown = plain(text);
    const start = shown.replace(/ ?(…|\.\.\.)$/, "");
    const isStart = start && start.length >= Math.min(shortestSought, content.length) && content.startsWith(start);
    if (isStart || text.includes(base64.slice(-32))) return gap;
    for (let at = 0; at + length <= shown.length; at++) if (quotes.has(shown.slice(at, at + length))) return gap;
    return text;
  };
}
