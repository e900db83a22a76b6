/** Answers for the person if a call to the tool is waiting for them, and says what was waiting. */
export default function answer(tool: string, approve: boolean): "dialog" | "form" | "" {
  const dialog = document.querySelector<HTMLDialogElement>("dialog.webmcp-confirm:modal");
  if (dialog) {
    dialog.querySelector<HTMLElement>(approve ? 'button[value="allow"]' : "button")?.click();
    return "dialog";
  }
  const name = CSS.escape(tool);
  const form =
    document.querySelector(`form[data-webmcp-form="${name}"][data-webmcp-review]`) ??
    document.querySelector(`form[toolname="${name}"]:not([toolautosubmit]):tool-form-active`);
  if (!form) return "";
  if (approve) form.querySelector<HTMLElement>("button:not([type]),[type=submit]")?.click();
  return "form";
}
