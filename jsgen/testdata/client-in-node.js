// Calls a registry as a server's loader does, for two people at once.
import { CallError, createClient, unwrap } from "./tools.js";

const endpoint = process.argv[2];
const ada = createClient({ endpoint, headers: { Cookie: "user=ada" } });
const bea = createClient({ endpoint, headers: async () => ({ Cookie: "user=bea" }) });
const value = new File(["é"], "a.txt", { type: "text/plain" });
for (const line of await Promise.all([ada, bea].map((client) => unwrap(client.upload({ value }))))) console.log(line);

const error = await unwrap(ada.add({ n: "many" })).catch((thrown) => thrown);
console.log(error instanceof Error, error instanceof CallError, error.code, error.faults[0].path);
console.log((await ada.highlight({ row: 1 })).error.code, (await createClient().add({ n: 1 })).error.code);
