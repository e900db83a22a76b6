// What a developer would write without the SDK. The benchmark puts the list of tools in front.
Promise.all(
  globalThis.definitions.map(({ name, description, inputSchema }) =>
    document.modelContext.registerTool({
      name,
      description,
      inputSchema,
      async execute(input, { signal }) {
        const headers = { "Content-Type": "application/json" };
        const response = await fetch(`/webmcp/call/${name}`, {
          method: "POST",
          headers,
          body: JSON.stringify(input),
          signal,
        });
        return response.json();
      },
    }),
  ),
);
