// A browser sends a request again by itself when a connection breaks, perhaps to a process that has just started and
// has no record of the first copy. So each write says when it was made, by the server's own clock.

import type { Clock, Connection } from "./connection.ts";

const madeHeader = "Webmcp-Made";
/** How many milliseconds a write waits for the time. */
const patience = 3000;

function read(connection: Connection, url: string, headers: Headers): Promise<Clock | undefined> {
  const reading = async (): Promise<Clock> => {
    const signal = AbortSignal.timeout(patience);
    // The query keeps a service worker from answering out of its cache.
    const response = await connection.fetch(`${url}?${Math.random()}`, {
      headers,
      signal,
      credentials: "include",
      redirect: "manual",
    });
    const { now, since } = await response.json();
    if (!now) throw response;
    return { offset: now - performance.now(), since };
  };
  const clock = reading().catch(() => void connection.clocks.delete(url));
  connection.clocks.set(url, clock);
  return clock;
}

/** Dates a write's headers, unless the registry does not tell the time. */
export async function date(connection: Connection, headers: Headers, url: string): Promise<void> {
  const clock = await (connection.clocks.get(url) ?? read(connection, url, headers));
  if (clock) headers.set(madeHeader, `${Math.floor(clock.offset + performance.now())}`);
}

/**
 * The page's clock stops while its device sleeps, so a new write can seem older than the server. This reads the time
 * again, and reports whether that is what happened to a write that was sent so many milliseconds ago. If it is, the
 * write was refused unrun, and its headers now have the true date.
 */
export async function redate(
  connection: Connection,
  headers: Headers,
  url: string,
  age: () => number,
): Promise<boolean> {
  const claimed = headers.get(madeHeader);
  const clock = claimed && (await read(connection, url, headers));
  if (!clock) return false;
  const made = Math.floor(clock.offset + performance.now() - age());
  if (+claimed >= clock.since || made < clock.since) return false;
  headers.set(madeHeader, `${made}`);
  return true;
}
