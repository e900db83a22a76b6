// Stands in for Chrome 160, on top of the native API. It is written from webmcp-types and Chrome's notes on that version.
{
  const host = document.modelContext;
  const registerTool = host.registerTool.bind(host);
  window.given = {};
  window.log = [];

  host.registerTool = async (tool, options) => {
    given[tool.name] = tool;
    options.signal.addEventListener("abort", () => log.push(`-${tool.name}`));
    await registerTool(tool, options);
    log.push(`+${tool.name}`);
  };

  // Waits that overlap are one to an agent, so they are logged as one.
  const waits = new Set();
  host.waitForToolsUntil = (promise) => {
    if (!waits.size) log.push("wait");
    const over = promise.then(() => {
      waits.delete(over);
      if (!waits.size) log.push("ready");
    });
    waits.add(over);
  };
  window.allWaitsOver = () => Promise.all(waits);
}
