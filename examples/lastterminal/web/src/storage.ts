// Where the static site keeps its game. An IndexedDB transaction makes tabs take turns, which localStorage cannot.

import { folder } from "./memory.ts";
import { showNews } from "./trouble.ts";

const store = "games";
let database: Promise<IDBDatabase> | undefined;
let blocked = false;

function open(): Promise<IDBDatabase> {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("last-terminal");
    opening.onupgradeneeded = () => opening.result.createObjectStore(store);
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const connection = opening.result;
      connection.onclose = connection.onversionchange = () => {
        connection.close();
        database = undefined;
      };
      resolve(connection);
    };
  });
}

async function update(change: (stored: string) => string): Promise<void> {
  database ??= open();
  const transaction = (await database).transaction(store, "readwrite");
  const reading = transaction.objectStore(store).get(folder);
  reading.onsuccess = () => {
    const saved = change(`${reading.result ?? ""}`);
    if (saved !== reading.result) transaction.objectStore(store).put(saved, folder);
  };
  await new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = reject;
  });
}

/** Calls play once, with the stored game or "", and stores what it has saved. Without storage the game goes on in memory. */
export async function withStoredGame<Played extends { saved: string }>(
  play: (stored: string) => Played,
): Promise<Played> {
  let played: Played | undefined;
  if (!blocked) {
    await update((stored) => {
      played = play(stored);
      return played.saved;
    }).catch(() => {
      blocked = true;
      showNews("This browser will not save the game, so it lasts only as long as this page.");
    });
  }
  return played ?? play("");
}
