import { type Listener, state } from "./state.ts";

/** What the first release's bundles share under their own key. They were built with these minified names. */
interface FirstReleaseState {
  c: typeof state.settings;
  d: typeof state.activations;
  e: typeof state.implementations;
  /** The listeners. */
  f: Set<{ t: Listener }>;
  /** The registrations, each with its controller. */
  g: Map<string, { o: AbortController }>;
}

/**
 * Takes the page's tools over from a bundle of the first release, as when a deploy reaches an open tab through a
 * client-side navigation. Scripts that imported that bundle go on working, because their settings, activations,
 * page tools and listeners are adopted.
 */
export function takeOverFromFirstRelease(schedule: () => void): void {
  const earlier = (window as unknown as Record<symbol, FirstReleaseState | undefined>)[Symbol.for("webmcp.state.1")];
  if (!earlier) return;
  state.settings = earlier.c;
  state.activations = earlier.d;
  state.implementations = earlier.e;
  state.listeners.add({ listener: (event) => Promise.all([...earlier.f].map(async ({ t }) => t(event))) });
  for (const { o } of earlier.g.values()) o.abort();
  earlier.g.clear();
  // That bundle reads `l` to learn whether it has already scheduled its reconciler. From now on it is told that it
  // has, and this bundle's reconciler is scheduled instead.
  Object.defineProperty(earlier, "l", {
    get() {
      schedule();
      return true;
    },
    set() {},
  });
}
