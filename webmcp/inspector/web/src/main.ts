// Starts the page, follows its address, and polls for calls.

import { getNews, getRegistry, type News } from "./api.ts";
import { callsTab } from "./calls.ts";
import { box, fill, markCurrent, note } from "./dom.ts";
import { checkEndpoint } from "./endpoint.ts";
import { drawFailures } from "./failures.ts";
import { toolsTab } from "./tools.ts";

const pollMilliseconds = 1000;

const byID = (id: string): HTMLElement => document.getElementById(id) as HTMLElement;
const [endpointProblem, serverProblem] = [box(""), box("")];
fill(byID("problems"), endpointProblem, serverProblem);

const registry = await getRegistry();
const openTool = toolsTab(byID("tools"), registry);
const calls = callsTab(byID("calls"), registry.endpoint);

function followAddress(): void {
  const [named, item = ""] = location.hash.slice(1).split("/");
  const tab = named === "calls" || named === "failures" ? named : "tools";
  for (const main of document.querySelectorAll("main")) main.hidden = main.id !== tab;
  markCurrent(document.querySelector("nav") as HTMLElement, `#${tab}`);
  if (tab === "tools") openTool(item);
  if (tab === "calls") calls.open(item);
}

let started: string | undefined;
let lastID = 0;

function show(news: News): void {
  if (started && news.started !== started) {
    location.reload(); // a new process may have other tools
    return;
  }
  if (!started || news.calls) drawFailures(byID("failures"), news.stats ?? {});
  started = news.started;
  lastID = news.calls?.at(-1)?.id ?? lastID;
  calls.add(news);
  fill(serverProblem);
}

async function poll(): Promise<void> {
  await getNews(lastID).then(show, () => fill(serverProblem, note("The server does not answer.", "caution")));
  setTimeout(poll, pollMilliseconds);
}

addEventListener("hashchange", followAddress);
followAddress();
poll();
const problem = await checkEndpoint(registry);
fill(endpointProblem, problem && note(problem, "bad"));
