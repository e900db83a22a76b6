// Calls a registry with the runtime's core alone, where there is no DOM.
import { send } from "../runtime/core/call.ts";

const connection = {
  endpoint: () => process.argv[2],
  headers: () => ({ Authorization: "Bearer node" }),
  fetch,
  warn: console.warn,
  clocks: new Map(),
};
send(connection, JSON.parse(process.argv[3]), '{"n":2}', {}).then((result) => console.log(JSON.stringify(result)));
