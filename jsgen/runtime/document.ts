import { state } from "./state.ts";

export function meta(name: string): string | undefined {
  return document.querySelector<HTMLMetaElement>(`meta[name="${name}"]`)?.content;
}

export function announce(type: string, detail?: unknown): void {
  (document.body ?? document).dispatchEvent(new CustomEvent(`webmcp:${type}`, { detail, bubbles: true }));
}

export function warnOnce(message: string): void {
  if (!state.warned.has(message)) console.warn(`webmcp: ${message}`);
  state.warned.add(message);
}
