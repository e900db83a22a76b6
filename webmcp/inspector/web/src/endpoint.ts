// Checks that the endpoint is where the inspector's registry is mounted.

import type { Registry, Tool } from "./api.ts";

/** Returns what is wrong, or "" if nothing is known to be. */
export async function checkEndpoint({ endpoint, tools }: Registry): Promise<string> {
  const address = `${endpoint}tools.json`;
  const remedy = "Mount the registry there, or set inspector.Options.Endpoint to where it is.";
  const reply = await fetch(address, { credentials: "include" }).catch(() => undefined);
  if (!reply) return `GET ${address} got no reply. ${remedy} On another origin, it needs WithTrustedOrigins.`;
  if (reply.status === 401 || reply.status === 403 || reply.redirected) {
    return `GET ${address} needs a sign-in. To try tools, sign in to the site in this browser, or paste a header.`;
  }
  const served: Tool[] | undefined = (await reply.json().catch(() => undefined))?.tools;
  if (!Array.isArray(served)) return `GET ${address} answered ${reply.status}, with no list of tools. ${remedy}`;
  const summary = (list: Tool[]): string => `${list.map(({ name, version }) => `${name} ${version}`)}`;
  return summary(served) === summary(tools) ? "" : `${endpoint} is another registry, with other tools. ${remedy}`;
}
