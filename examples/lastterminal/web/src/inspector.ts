import { callTool } from "../webmcp/tools.js";
import { byId, fill, isStandalone, make, onSubmit } from "./dom.ts";
import { clock } from "./feed.ts";
import { type Call, game, request } from "./game.ts";
import { unreachable } from "./trouble.ts";

interface Tool {
  name: string;
  description: string;
  annotations?: { readOnlyHint?: boolean };
  inputSchema: { properties: Record<string, { type: string }> };
  outputSchema: object;
}

const dialog = byId<HTMLDialogElement>("inspector");
const text = byId<HTMLInputElement>("trace-text");
const source = byId<HTMLSelectElement>("trace-source");
const rows = new WeakMap<Call, HTMLElement>(); // kept, so that an open row stays open

const json = (value: unknown): string => JSON.stringify(value, null, 2);

function matching(): Call[] {
  const wanted = text.value.toLowerCase();
  return (game?.calls ?? []).filter(
    (call) => (!source.value || call.source === source.value) && JSON.stringify(call).toLowerCase().includes(wanted),
  );
}

function row(call: Call): HTMLElement {
  const { result } = call;
  const summary = make(
    "summary",
    {},
    `${clock(call.time)} `,
    make("span", { className: call.source }, call.source),
    ` ${call.tool} `,
    make("span", { className: result.success ? "good" : "bad" }, result.success ? "ok" : result.error.code),
    make("span", { className: "dim" }, ` ${call.milliseconds.toFixed(2)} ms`),
  );
  const parts = [make("pre", {}, `input ${json(call.input)}`), make("pre", {}, `result ${json(result)}`)];
  const made = rows.get(call) ?? make("details", {}, summary, ...parts);
  rows.set(call, made);
  return made;
}

export function drawInspector(): void {
  if (!dialog.open) return;
  // Rows that stay are not moved, since that would take the focus from one.
  const trace = byId("trace");
  const wanted = matching().map(row);
  for (const shown of [...trace.children]) if (!wanted.includes(shown as HTMLElement)) shown.remove();
  for (const [i, each] of wanted.entries()) if (!each.isConnected) trace.insertBefore(each, trace.children[i] ?? null);
  if (!isStandalone) fill(byId("mcp"), location.origin + (game?.mcp ?? ""), (address) => [address]);
}

export function clearAnswers(): void {
  for (const answer of dialog.querySelectorAll("[role=status]")) answer.replaceChildren();
}

function download(): void {
  const href = URL.createObjectURL(new Blob([json(matching())], { type: "application/json" }));
  make("a", { href, download: "last-terminal-trace.json" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}

function toolEntry({ name, description, annotations, inputSchema, outputSchema }: Tool): HTMLElement {
  const blanks = Object.entries(inputSchema.properties).map(([field, { type }]) => [field, type === "array" ? [] : ""]);
  const input = make("textarea", { value: JSON.stringify(Object.fromEntries(blanks)), ariaLabel: `Input for ${name}` });
  const output = make("pre", { role: "status" });
  const schema = (title: string, value: object): HTMLElement =>
    make("details", {}, make("summary", {}, title), make("pre", {}, json(value)));
  const form = make("form", {}, input, make("button", { className: "primary" }, `Call ${name}`), output);
  onSubmit(form, async () => {
    try {
      output.textContent = json(await callTool(name, JSON.parse(input.value), "human"));
    } catch (error) {
      output.textContent = `The input is not JSON. ${error}`;
    }
  });
  return make(
    "details",
    { id: `tool-${name}` },
    make("summary", {}, name, make("span", { className: "dim" }, annotations?.readOnlyHint ? " read-only" : "")),
    make("p", { className: "dim" }, description),
    schema("Input schema", inputSchema),
    schema("Output schema", outputSchema),
    form,
  );
}

/** Lists the tools once. If the server cannot be reached, a later call tries again. */
export async function drawTools(): Promise<void> {
  const list = byId("tool-list");
  if (!dialog.open || list.childElementCount > 0) return;
  const manifest: { tools?: Tool[] } | undefined = await request("/webmcp/tools.json")
    .then((response) => response?.json())
    .catch(() => undefined);
  if (list.childElementCount > 0) return;
  list.replaceChildren(...(manifest?.tools?.map(toolEntry) ?? [unreachable]));
}

export function setUpInspector(): void {
  if (isStandalone) for (const each of dialog.querySelectorAll("[data-needs-server]")) each.remove();
  text.oninput = source.oninput = drawInspector;
  byId("trace-download").onclick = download;
  byId("inspector-open").onclick = () => {
    dialog.showModal();
    drawInspector();
    drawTools();
  };
}
