// Writes a request as a command for a POSIX shell.

import { box, faint, fill, folded, h, pre } from "./dom.ts";

const quote = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

/** Returns the command, folded away, and a button that copies it. */
export function curlPanel(method: string, address: string, mediaType: string | undefined, body: string): HTMLElement {
  const lines = [`curl --globoff -X ${quote(method)} ${quote(new URL(address, location.href).href)}`];
  if (body && mediaType) lines.push(`-H ${quote(`Content-Type: ${mediaType}`)}`);
  if (body) lines.push(`--data-raw ${quote(body)}`);
  const command = pre(lines.join(" \\\n  "));
  const hint = faint("Add your own cookie or token, and any value that is shown as [secret].");
  const onclick = async (): Promise<void> => {
    getSelection()?.selectAllChildren(command);
    // An insecure origin has no clipboard, and the selection then serves.
    await navigator.clipboard?.writeText(command.textContent ?? "").then(
      () => fill(button, "Copied"),
      () => {},
    );
  };
  const button = h("button", { type: "button", onclick }, "Copy");
  return folded("Copy as curl", command, box("actions", button, hint));
}
