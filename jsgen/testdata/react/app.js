import { createElement, StrictMode, useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import { Portal } from "./portal.js";
import { usePageTool, useScope, useWrites } from "./react.js";
import { configure, subscribe } from "./tools.js";

configure({ polyfill: () => import("@mcp-b/webmcp-polyfill") });
window.mounts = 0;
window.writes = [];

function PageA() {
  useScope("a");
  useEffect(() => {
    window.mounts++;
  }, []);
  return createElement("p", null, "A");
}

function PageB() {
  const [{ taskId, word }, setState] = useState({ taskId: 2, word: "row" });
  window.setState = setState;
  useScope(taskId ? "task" : null, { values: { taskId } });
  usePageTool("highlight", ({ row }) => `${word} ${row}`);
  useWrites(({ tool }) => window.writes.push(`${word} ${tool}`));
  return createElement("p", { "data-webmcp-scope": "b" }, word);
}

function Router() {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const life = new AbortController();
    addEventListener("popstate", () => setHash(location.hash), life);
    subscribe((event) => {
      if (event.phase !== "result" || event.tool !== "a") return;
      history.pushState(null, "", "#b");
      setHash("#b");
    }, life);
    return () => life.abort();
  }, []);
  return createElement({ "#b": PageB, "#portal": Portal }[hash] ?? PageA);
}

createRoot(document.getElementById("root")).render(createElement(StrictMode, null, createElement(Router)));
