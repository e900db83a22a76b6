// Reads a job from standard input, does it with the official client, and prints what the client returned.
import { json } from "node:stream/consumers";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const { url, calls } = await json(process.stdin);
const client = new Client({ name: "test", version: "1.0.0" });
await client.connect(new StreamableHTTPClientTransport(new URL(url)));
// Listing compiles each output schema, against which the client then checks every result.
const { tools } = await client.listTools();
const results = [];
for (const [name, input] of calls ?? []) {
  const { structuredContent } = await client.callTool({ name, arguments: JSON.parse(input) });
  results.push(JSON.stringify(structuredContent));
}
await client.close();
const listed = Object.fromEntries(tools.map((tool) => [tool.name, JSON.stringify(tool)]));
console.log(JSON.stringify({ tools: listed, results }));
