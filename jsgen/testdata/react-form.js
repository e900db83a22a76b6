import { createElement, useState } from "react";
import { createRoot } from "react-dom/client";

// A controlled form that names no action, and that its own script sends.
function Order() {
  const [name, setName] = useState("");
  const onSubmit = (event) => {
    event.preventDefault();
    fetch("/order", { method: "POST", body: new URLSearchParams({ name }) });
  };
  return createElement(
    "form",
    { toolname: "order", tooldescription: "Order a card.", toolautosubmit: "", onSubmit },
    createElement("input", { id: "who", name: "name", value: name, onChange: (event) => setName(event.target.value) }),
    createElement("input", { name: "gift", type: "checkbox" }),
    createElement("output", null, name),
    createElement("button", { type: "submit" }, "Order"),
  );
}

createRoot(document.getElementById("root")).render(createElement(Order));
