import type { Spec } from "../core/spec.ts";
import { namedEndpoint } from "./connect.ts";
import type { BundleOrigin, Runtime } from "./runtime.ts";

/**
 * Reports whether a bundle is a newer copy of one that the page has. A copy inherits the settings, and so the tokens,
 * of the one that it replaces. A bundle that could be another registry's is therefore not taken for one.
 */
export function isCopyOf(earlier: Runtime, { url, isServed }: BundleOrigin, specs: Spec[]): boolean {
  const { url: earlierURL, isServed: wasServed, wasNamed } = earlier.origin;
  const unchanged = specs.filter(({ name, version, description }) => {
    const spec = earlier.specs.get(name);
    return spec?.version === version && spec.description === description;
  });
  const isAlike = unchanged.length > Math.max(specs.length, earlier.specs.size) / 2;
  if (url?.protocol === "file:" && earlierURL?.protocol === "file:") return url.href === earlierURL.href;
  if (!url || !earlierURL || [url.protocol, earlierURL.protocol].includes("file:")) return isAlike;
  if (url.origin !== earlierURL.origin) return false;
  // A module runs once for each address, so two that share one were joined by a bundler. A hot reload or a deploy changes the query.
  if (url.pathname === earlierURL.pathname) return url.href !== earlierURL.href;
  // Turbo or htmx has swapped in a page that has the registry at another path, such as another workspace's.
  if (isServed && wasServed) return isAlike && !!wasNamed && !namedEndpoint(earlier);
  // A deploy has changed the hash in a file's name, or the page has both a bundler's copy and the registry's.
  return isAlike && (isServed || wasServed || earlier.folders.has(new URL(".", url).href));
}
