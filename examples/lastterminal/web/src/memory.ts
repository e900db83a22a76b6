// What the browser keeps between visits. Where storage is blocked, using it throws, and nothing is kept.

type Key = "muted" | "facility";

export function recall(key: Key): string | null {
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

export function remember(key: Key, value: string): void {
  try {
    localStorage.setItem(key, value);
  } catch {
    // The game needs none of it.
  }
}
