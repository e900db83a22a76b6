import { createElement, StrictMode, useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import { activate, configure, implement, subscribe } from "./tools.js";

configure({ polyfill: () => import("@mcp-b/webmcp-polyfill") });
window.mounts = 0;

function PageA() {
  useEffect(() => {
    window.mounts++;
    return activate("a");
  }, []);
  return createElement("p", null, "A");
}

function PageB() {
  useEffect(() => activate("task", { values: { taskId: 2 } }), []);
  useEffect(() => implement("highlight", ({ row }) => `row ${row}`), []);
  return createElement("p", { "data-webmcp-scope": "b" }, "B");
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
  return createElement(hash === "#b" ? PageB : PageA);
}

createRoot(document.getElementById("root")).render(createElement(StrictMode, null, createElement(Router)));
