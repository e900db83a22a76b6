// Runs one step of the tour in otherbrowsers_test.go. It needs no driver, so any browser can take it.
import * as m from "/webmcp/tools.js";

const pause = () => new Promise((resume) => setTimeout(resume, 10));

/** Waits until a function gives something truthy, and returns that. */
async function until(look) {
  for (;;) {
    const found = await look();
    if (found) return found;
    await pause();
  }
}

async function listed() {
  await m.status();
  return (await document.modelContext.getTools()).map(({ name }) => name).sort();
}

/** Calls a tool as an agent inside the page does. The polyfill and Chromium 150 take the input as JSON text. */
async function call(name, input) {
  const tool = await until(async () => (await document.modelContext?.getTools())?.find((each) => each.name === name));
  const takesText = /Firefox|Chrome\/150/.test(navigator.userAgent);
  return JSON.parse(await document.modelContext.executeTool(tool, takesText ? JSON.stringify(input) : input));
}

export async function run(step) {
  const outcome = await step({ m, call, listed, until }).catch((error) => `${error}`);
  const reply = await fetch("/report", { method: "POST", body: JSON.stringify(outcome) });
  const next = await reply.text();
  if (next) location.replace(next);
}
