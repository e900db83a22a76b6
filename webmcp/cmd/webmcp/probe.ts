// Runs before the page's scripts and notes what they do with the API, without changing what they see.

interface Notes {
  rejections: { tool: string; name: string; message: string }[];
  /** Names of the removed API that the page looked for. */
  removed: string[];
}

interface ModelContext {
  registerTool(tool?: { name?: string }, options?: { signal?: AbortSignal }): Promise<void>;
}

const notes: Notes = { rejections: [], removed: [] };
const api = (document as { modelContext?: ModelContext }).modelContext;

/** A lookup that finds nothing ends at this proxy, so feature tests still fail as they would. */
function watchMissing(object: object, owner: string, names: string[]): void {
  const note = (key: string | symbol): void => {
    const name = `${owner}.${String(key)}`;
    if (names.includes(String(key)) && !notes.removed.includes(name)) notes.removed.push(name);
  };
  const prototype: object = Object.getPrototypeOf(object);
  const watcher = new Proxy<object>(Object.getPrototypeOf(prototype), {
    get(target, key, receiver): unknown {
      note(key);
      return Reflect.get(target, key, receiver);
    },
    has(target, key): boolean {
      note(key);
      return Reflect.has(target, key);
    },
  });
  Object.setPrototypeOf(prototype, watcher);
}

watchMissing(navigator, "navigator", ["modelContext", "modelContextTesting"]);
if (api) {
  watchMissing(api, "modelContext", ["provideContext", "clearContext", "unregisterTool", "requestUserInteraction"]);
  const prototype: ModelContext = Object.getPrototypeOf(api);
  const register = prototype.registerTool;
  prototype.registerTool = function (this: ModelContext, ...args): Promise<void> {
    return register.apply(this, args).catch((error: Error) => {
      const [tool, options] = args;
      if (!options?.signal?.aborted) {
        notes.rejections.push({ tool: String(tool?.name ?? ""), name: error.name, message: error.message });
      }
      throw error;
    });
  };
}

interface Declared {
  name: string;
  [key: string]: unknown;
}

/** As much of a runtime in jsgen/runtime/page/runtime.ts as is read here. */
interface Runtime {
  specs: Map<string, Declared>;
  connection: Connection;
}

interface Connection {
  endpoint(): string;
  headers(): HeadersInit | undefined | Promise<HeadersInit>;
  fetch(url: string, init: RequestInit): Promise<Response>;
}

function compareBundles(): Promise<object[]> {
  const page = (window as unknown as Record<symbol, { runtimes?: Runtime[] } | undefined>)[Symbol.for("webmcp.page.3")];
  return Promise.all((page?.runtimes ?? []).map(compareBundle));
}

/** Sends a request as the bundle would. A body makes it a POST. */
async function send(connection: Connection, route: string, body?: string): Promise<Response> {
  const headers = new Headers(await connection.headers());
  if (body) headers.set("Content-Type", "application/json");
  const init: RequestInit = { headers, credentials: "include", redirect: "manual", signal: AbortSignal.timeout(3000) };
  const address = connection.endpoint().replace(/\/?$/, "/") + route;
  return connection.fetch(address, body ? { ...init, method: "POST", body } : init);
}

/** Calls a tool that no registry can have, and describes the reply unless it is a registry's or asks for a sign-in. */
async function wrongReplyOf(connection: Connection): Promise<string> {
  const reply = await send(connection, "call/(doctor)", "{}").catch(() => undefined);
  if (!reply) return "gives no reply that this page may read";
  const isResult = typeof (await reply.json().catch(() => undefined))?.error?.code === "string";
  const mayWantSignIn = reply.type === "opaqueredirect" || reply.status === 401 || reply.status === 403;
  return isResult || mayWantSignIn ? "" : `answers ${reply.status}, and not as a registry does`;
}

/** Compares the tools of one of this SDK's bundles with those of the registry that it posts to, if that can be read. */
async function compareBundle({ specs, connection }: Runtime): Promise<object> {
  const endpoint = connection.endpoint();
  try {
    const reply = await send(connection, "tools.json");
    const served = new Map<string, Declared>((await reply.json()).tools.map((tool: Declared) => [tool.name, tool]));
    const names = [...new Set<string>([...specs.keys(), ...served.keys()])];
    const declaration = (tool?: Declared): string => JSON.stringify(compared.map((key) => tool?.[key]));
    return {
      endpoint,
      stale: names.filter((name) => declaration(specs.get(name)) !== declaration(served.get(name))),
      otherRegistry: names.length === specs.size + served.size,
    };
  } catch {
    return { endpoint, wrongReply: await wrongReplyOf(connection) };
  }
}

/** What the bundle and the manifest both say of a tool. */
const compared = [
  ...["name", "version", "title", "description", "inputSchema", "annotations", "scopes", "scopeFields", "choiceFields"],
  ...["outputVersion", "confirm", "form", "page", "authorizedOnly", "cancellable", "broadcast", "refresh"],
];

function report(): object {
  const policy = (document as { featurePolicy?: { allowsFeature(name: string): boolean } }).featurePolicy;
  return {
    ...notes,
    url: location.href,
    secure: isSecureContext,
    native: !!api,
    allowed: policy?.allowsFeature("tools") ?? true,
    forms: [...document.querySelectorAll("form[toolname]")].map((form) => form.getAttribute("toolname")),
  };
}

Object.defineProperty(window, Symbol.for("webmcp.doctor"), { value: report });
Object.defineProperty(window, Symbol.for("webmcp.doctor.bundles"), { value: compareBundles });

export {};
