// What the browser keeps between visits. Where storage is blocked, using it throws, and nothing is kept.

type Key = "muted" | "facility" | "playing";

/** Keeps apart the copies of the game that share a host. */
export const folder: string = new URL(".", location.href).pathname.slice(1);

export function recall(key: Key): string | null {
  try {
    return localStorage.getItem(folder + key);
  } catch {
    return null;
  }
}

export function remember(key: Key, value: string): void {
  try {
    localStorage.setItem(folder + key, value);
  } catch {
    // The game needs none of it.
  }
}
