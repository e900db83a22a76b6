import * as Dialog from "@radix-ui/react-dialog";
import { createElement as h, useRef, useState } from "react";
import { useScope } from "./react.js";

/** A portal mounts and unmounts its content with no render of the component that has the ref. */
export function Portal() {
  const element = useRef(null);
  const [open, setOpen] = useState(false);
  window.setOpen = setOpen;
  useScope("task", { values: { taskId: 4 }, element });
  useScope("task", { values: { taskId: 3 } });
  const content = h(
    Dialog.Content,
    { ref: element },
    h(Dialog.Title, null, "Four"),
    h(Dialog.Description, null, "A task"),
  );
  return h(Dialog.Root, { open }, h(Dialog.Portal, null, content));
}
