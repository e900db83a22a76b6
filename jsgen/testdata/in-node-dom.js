// Uses a bundle as a unit test would: in Node, with the globals of the library that the first argument names.
const [library, url] = process.argv.slice(2);
const html = `<main id="main" data-webmcp-refresh data-webmcp-scope="task" data-webmcp-values='{"taskId":7}'><input></main>
  <a href="/a" data-webmcp-opens="a">A</a>`;
const view =
  library === "jsdom"
    ? new (await import("jsdom")).JSDOM(html, { url }).window
    : new (await import("happy-dom")).Window({ url });
if (library !== "jsdom") view.document.write(html);

// A test runner adds the library's globals to Node's, and replaces some.
const replaced = /^(window|navigator|Event|EventTarget|CustomEvent|FormData|\w+EventListener|dispatchEvent)$/;
const names = new Set([...Object.getOwnPropertyNames(view), "addEventListener", "removeEventListener"]);
const added = [...names].filter((name) => replaced.test(name) || !(name in globalThis));
for (const name of added) {
  const value = /^[a-z]/.test(name) && typeof view[name] === "function" ? view[name].bind(view) : view[name];
  Object.defineProperty(globalThis, name, { value, configurable: true, writable: true });
}
const errors = [];
console.error = (error) => errors.push(error.message);
if (globalThis.reportError) globalThis.reportError = console.error;

const m = await import("./tools.js");
m.configure({ endpoint: `${url}/webmcp/` });
m.implement("highlight", ({ row }) => `row ${row}`);
m.subscribe(({ tool, phase }) => {
  if (tool === "add" && phase === "result") throw Error("from a listener");
});
const results = [
  await m.tools.add({ n: 2 }),
  await m.tools.comment({ text: "x" }),
  await m.tools.highlight({ row: 3 }),
];
const { cause } = await m.status();

// A test may also be the agent.
const listed = new Map();
document.modelContext = { registerTool: (tool) => listed.set(tool.name, tool), addEventListener() {} };
m.activate("a");
await m.status();
results.push(await listed.get("a").execute({}));

// The runner takes the globals away again, and no timer or observer of the runtime may then fail or keep Node running.
await new Promise((resume) => setTimeout(resume));
const { body } = document;
for (const name of added) delete globalThis[name];
body.innerHTML = "";
await new Promise((resume) => setTimeout(resume, 250));
console.log(JSON.stringify([results.map(({ data, error }) => data ?? error), cause, errors]));
