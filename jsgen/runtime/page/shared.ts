/** The number changes whenever something that is shared changes its type, as bundles of two releases may meet in a page. */
const keyName = "webmcp.page.3";

/** Returns a value that belongs to the page, and so is the same for every bundle in it. The first to ask creates it. */
export function shared<Value>(name: string, create: () => Value): Value {
  const holder = window as unknown as Record<symbol, Record<string, unknown>>;
  const key = Symbol.for(keyName);
  holder[key] ??= {};
  holder[key][name] ??= create();
  return holder[key][name] as Value;
}

/** Reports whether there is a page. There is none in server rendering, or after a test has torn its DOM down. */
export function hasDocument(): boolean {
  return typeof document !== "undefined";
}

/** Keeps an entry in a set until the signal aborts or the returned function is called. */
export function keepUntilReleased<Entry>(
  set: Set<Entry>,
  entry: Entry,
  signal?: AbortSignal,
  changed?: () => void,
): () => void {
  const release = (): void => {
    signal?.removeEventListener("abort", release);
    set.delete(entry);
    changed?.();
  };
  if (hasDocument() && !signal?.aborted) {
    signal?.addEventListener("abort", release);
    set.add(entry);
    changed?.();
  }
  return release;
}
