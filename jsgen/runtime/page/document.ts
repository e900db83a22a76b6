import { shared } from "./shared.ts";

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
  const warnings = shared("warnings", () => new Set<string>());
  if (!warnings.has(message)) console.warn(`webmcp: ${message}`);
  warnings.add(message);
}

/** Reports an exception in the page's code as an uncaught one, without throwing. jsdom has no reportError. */
export function reportException(error: unknown): void {
  (globalThis.reportError ?? console.error)(error);
}

/** Adds a listener until the signal aborts. Under jsdom, addEventListener may refuse the signal, which is Node's. */
export function listen(
  target: EventTarget | undefined,
  type: string,
  signal: AbortSignal,
  listener: (event: Event) => unknown,
): void {
  target?.addEventListener(type, listener);
  signal.addEventListener("abort", () => target?.removeEventListener(type, listener));
}
