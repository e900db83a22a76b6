/** Stores items, if this document is of the origin that they are for. */
export default function seed(origin: string, items: Record<string, string>): void {
  if (location.origin !== origin) return;
  for (const [key, value] of Object.entries(items)) localStorage.setItem(key, value);
}
