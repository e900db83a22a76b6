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

export {};
