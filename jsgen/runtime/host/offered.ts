import { type Listing, type Offer, ownerOf, ownSpecs, type Runtime, runtimes, type Tool } from "../page/runtime.ts";

/** Returns the tools of every bundle that the page calls for, by their names. */
export function offeredTools(listing: Listing): Map<string, Tool> {
  const tools = new Map<string, Tool>();
  const add = (runtime: Runtime, offer: Offer) =>
    tools.set(offer.name, { ...offer, runtime, exposedTo: runtime.settings.exposedTo });
  for (const runtime of runtimes()) {
    const offers = runtime.hooks.offer.reduce((list, change) => change(list, listing), ownSpecs(runtime));
    for (const offer of offers) add(runtime, offer);
  }
  for (const runtime of runtimes()) {
    for (const make of runtime.hooks.builtIn) {
      const offer = make(tools, listing);
      if (offer && !ownerOf(offer.name) && !tools.has(offer.name)) add(runtime, offer);
    }
  }
  return tools;
}

/** Returns what a host is told of a tool, besides its variant, as text that can be compared. */
export function fingerprint({ name, title, description, annotations, version, dataSchema, exposedTo }: Tool): string {
  return JSON.stringify([name, title, description, annotations, version, dataSchema, exposedTo]);
}

/** Describes the names that a bundle shares with another, if there are any. */
export function clashOf(runtime: Runtime): string | undefined {
  const names = [...runtime.specs.keys()].filter((name) =>
    runtimes().some((other) => other !== runtime && other.specs.has(name)),
  );
  if (!names.length) return;
  return `Two bundles have tools of the same name: ${names.join(", ")}. Agents get those of the first. Rename the others.`;
}
