// Stands in for ChatGPT's browser, from public reports of it: a plain object with no addEventListener, which turns
// WebMCP off for a page with over 100 tools, over 65,536 bytes of definitions, or over 10 changes of the list.
// It is as strict as the reports allow: it reads the list as soon as any script has changed it, and counts the first list.
{
  const tools = new Map();
  let lastRead = "[]";
  let isReadDue = false;

  window.host = {
    changes: 0,
    /** The limit that was passed, if any. */
    off: "",
    names: () => [...tools.keys()].sort(),
    definition: (name) => tools.get(name),
    bytes: () => new TextEncoder().encode(lastRead).length,
    async call(name, input = {}) {
      if (host.off) throw Error(`WebMCP is off: too many ${host.off}`);
      const tool = tools.get(name);
      if (!tool) throw Error(`There is no tool ${name} among ${host.names()}`);
      const result = await tool.execute(input);
      if (tools.get(name) !== tool) throw Error(`${name} was unregistered while it ran`);
      return result;
    },
  };

  const read = () => {
    isReadDue = false;
    const list = JSON.stringify(host.names().map(host.definition));
    if (list !== lastRead) host.changes++;
    lastRead = list;
    if (tools.size > 100) host.off ||= "tools";
    if (host.bytes() > 65_536) host.off ||= "bytes";
    if (host.changes > 10) host.off ||= "changes";
  };
  const changed = () => {
    if (!isReadDue) queueMicrotask(read);
    isReadDue = true;
  };

  const registerTool = async (tool, { signal }) => {
    if (host.off || tools.has(tool.name)) throw {};
    tools.set(tool.name, tool);
    signal.onabort = () => tools.delete(tool.name) && changed();
    changed();
  };
  Object.defineProperty(document, "modelContext", { value: { registerTool } });
}
