import * as Dialog from "@radix-ui/react-dialog";
import { createElement as h } from "react";
import { createRoot } from "react-dom/client";

const overlay = { position: "fixed", inset: 0, background: "rgb(0 0 0 / 40%)", zIndex: 50 };
const content = { position: "fixed", inset: "auto 10% 10%", background: "white", padding: 24, zIndex: 50 };

createRoot(document.getElementById("root")).render(
  h(
    Dialog.Root,
    { defaultOpen: true },
    h(
      Dialog.Portal,
      null,
      h(Dialog.Overlay, { style: overlay }),
      h(
        Dialog.Content,
        { style: content, "data-webmcp-scope": "task", "data-webmcp-values": '{"taskId":4}' },
        h(Dialog.Title, null, "Edit the task"),
        h(Dialog.Description, null, "Say what is to be done."),
        h("textarea", { id: "draft" }),
      ),
    ),
  ),
);
