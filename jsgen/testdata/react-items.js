import { createElement as h, useEffect, useState } from "react";
import { createRoot } from "react-dom/client";

// The client-rendered page of the scenarios. It saves with fetch, so the bundle cannot see what comes of a submit.
function Item({ item, reload }) {
  const [text, setText] = useState(item.text);
  const [done, setDone] = useState(item.done);
  useEffect(() => window.m.activate("item", { values: { id: item.id } }), [item.id]);
  const onSubmit = async (event) => {
    event.preventDefault();
    const response = await fetch("/save", { method: "POST", body: new URLSearchParams(new FormData(event.target)) });
    if (response.ok) await reload();
    window.replies++;
  };
  return h(
    "form",
    { toolname: "describe", tooldescription: "Describe.", onSubmit, "data-item": item.id },
    h("input", { type: "hidden", name: "id", value: item.id }),
    h("input", { name: "text", value: text, onChange: ({ target }) => setText(target.value) }),
    h("input", { name: "done", type: "checkbox", checked: done, onChange: ({ target }) => setDone(target.checked) }),
    h("button", { id: "save", type: "submit" }, "Save"),
  );
}

function App() {
  const [item, setItem] = useState();
  window.show = async (id) => setItem({ ...(await (await fetch(`/item.json?id=${id}`)).json()), key: Math.random() });
  useEffect(() => void window.show(new URLSearchParams(location.search).get("id")), []);
  const links = [1, 2, 3].map((id) =>
    h(
      "button",
      { key: id, type: "button", id: `open${id}`, "data-webmcp-opens": "item", onClick: () => window.show(id) },
      `Item ${id}`,
    ),
  );
  return [links, item && h(Item, { key: item.key, item, reload: () => window.show(item.id) })];
}

addEventListener("DOMContentLoaded", () => createRoot(document.querySelector("main")).render(h(App)));
