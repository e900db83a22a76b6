import { state } from "./state.ts";

/** Returns the content of the page's `<meta>` element of that name. */
export function meta(name: string): string | undefined {
  return document.querySelector<HTMLMetaElement>(`meta[name="${name}"]`)?.content;
}

/** Dispatches the DOM event webmcp:type, which bubbles up from the body. */
export function announce(type: string, detail?: unknown): void {
  (document.body ?? document).dispatchEvent(new CustomEvent(`webmcp:${type}`, { detail, bubbles: true }));
}

export function warnOnce(message: string): void {
  if (!state.warnings.has(message)) console.warn(`webmcp: ${message}`);
  state.warnings.add(message);
}
