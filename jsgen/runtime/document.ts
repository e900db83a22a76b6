import { state } from "./state.ts";

/** Returns the content of the first of the page's own `<meta>` elements of that name. */
export function meta(name: string): string | undefined {
  return metas(name)[0]?.content;
}

/**
 * Returns the page's own `<meta>` elements of that name. One in the body may be a visitor's HTML, and could send calls
 * elsewhere or load a script. It counts only if it names the folder of the bundle that follows it, as webmcpScript's does.
 */
export function metas(name: string): HTMLMetaElement[] {
  return [...document.querySelectorAll<HTMLMetaElement>(`meta[name="${name}"]`)].filter((element) => {
    const { content, nextElementSibling: next } = element;
    const loadsBundle =
      next instanceof HTMLScriptElement &&
      URL.canParse(content, document.baseURI) &&
      next.src.startsWith(new URL(`${content}tools.js`, document.baseURI).href);
    const isOwn = document.head?.contains(element) || (name === "webmcp-endpoint" && loadsBundle);
    if (!isOwn) warnOnce(`<meta name="${name}"> is ignored outside <head>.`);
    return isOwn;
  });
}

/** Dispatches the DOM event webmcp:type, which bubbles up from the body. */
export function announce(type: string, detail?: unknown): void {
  (document.body ?? document).dispatchEvent(new CustomEvent(`webmcp:${type}`, { detail, bubbles: true }));
}

export function warnOnce(message: string): void {
  if (!state.warnings.has(message)) console.warn(`webmcp: ${message}`);
  state.warnings.add(message);
}
