import type { ConfirmWords, Fault } from "../core/contract.ts";
import { meta, warnOnce } from "./document.ts";
import type { Runtime } from "./runtime.ts";

export function wordsOf({ settings }: Runtime): ConfirmWords {
  try {
    return settings.confirmWords ?? JSON.parse(meta("webmcp-confirm-words") ?? "{}") ?? {};
  } catch (error) {
    warnOnce(`webmcp-confirm-words is not JSON: ${error}`);
    return {};
  }
}

/** Returns the page's translation of a whole text, or else the text. */
export function translate({ texts = {} }: ConfirmWords, text: string): string {
  return Object.hasOwn(texts, text) ? `${texts[text]}` : text;
}

export function wordFault(words: ConfirmWords, { message, keyword = "", limit = "" }: Fault): string {
  return words.faults?.[keyword]?.replace("{limit}", () => limit) ?? translate(words, message);
}

/** Spells out characters that are invisible or reorder text, which could disguise an argument. */
export function revealHiddenCharacters(value: unknown): string {
  const text = typeof value === "string" ? value : JSON.stringify(value, null, 2);
  return text.replace(/[\u200b\u202a-\u202e\u2066-\u2069]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16)}`);
}

export function append<Tag extends keyof HTMLElementTagNameMap>(
  parent: Element,
  tag: Tag,
  text = "",
): HTMLElementTagNameMap[Tag] {
  const child = parent.appendChild(document.createElement(tag));
  child.textContent = text;
  return child;
}
