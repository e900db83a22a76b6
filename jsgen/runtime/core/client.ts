import { send } from "./call.ts";
import type { Connection } from "./connection.ts";
import type { CallOptions, ClientSettings, Result } from "./contract.ts";
import { stringifyExactly } from "./json.ts";
import { failure, refusalOf } from "./result.ts";
import type { Spec } from "./spec.ts";

/** What a bundle's clients have in common. */
interface Bundle {
  specs: Spec[];
  /** The module's own address, if its registry serves it. */
  servedFrom: string | false;
  /** Only a bundle whose tools take files has this. */
  encodeFiles?: (input: unknown) => Promise<unknown>;
}

type Client = Record<string, (input?: unknown, options?: CallOptions) => Promise<Result>>;

export function createClient({ specs, servedFrom, encodeFiles }: Bundle, settings: ClientSettings = {}): Client {
  const { endpoint = servedFrom ? new URL(".", servedFrom).href : "/webmcp/", headers } = settings;
  const connection: Connection = {
    endpoint: () => (typeof endpoint === "function" ? endpoint() : endpoint),
    headers: () => (typeof headers === "function" ? headers() : headers),
    fetch: (url, init) => (settings.fetch ?? fetch)(url, init),
    warn: (message) => console.warn(`webmcp: ${message}`),
    clocks: new Map(),
  };
  const call = async (spec: Spec, input: unknown, options?: CallOptions): Promise<Result> => {
    if (spec.page) return failure("UNAVAILABLE", `${spec.name} runs in the page, so a client cannot call it.`);
    // Otherwise fetch would reject, which looks like a lost reply.
    if (!settings.fetch && !globalThis.location && !URL.canParse(connection.endpoint())) {
      return failure("UNAVAILABLE", "Outside a browser, give createClient an endpoint that is a whole URL.");
    }
    let body: string;
    try {
      body = stringifyExactly(spec.takesFiles ? await encodeFiles?.(input) : input, spec) ?? "{}";
    } catch (error) {
      return refusalOf(error);
    }
    return send(connection, spec, body, { signal: options?.signal, source: options?.source ?? "human" });
  };
  const settingFailed = (error: unknown): Result => {
    console.error(error);
    return failure("INTERNAL", "The client's headers or endpoint could not be had. Its console has the cause.");
  };
  return Object.fromEntries(
    specs.map((spec) => [spec.name, (input, options) => call(spec, input ?? {}, options).catch(settingFailed)]),
  );
}
