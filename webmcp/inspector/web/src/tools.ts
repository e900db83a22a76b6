// The list of tools, the one that is open, and the size of each scope.

import { isWrite, type Registry, type Tool } from "./api.ts";
import * as ui from "./dom.ts";
import { tryPanel } from "./try.ts";

const { badge, box, bytes, code, faint, h, note, section } = ui;

// What ChatGPT's browser is reported to take. webmcp/internal/lint has the same numbers.
const maxTools = 100;
const maxBytes = 64_000;

function forModel({ name, title, description, inputSchema, annotations }: Tool): object {
  return { name, title, description, inputSchema, annotations };
}

const sizeOf = (tool: Tool): number => new TextEncoder().encode(JSON.stringify(forModel(tool))).length;

/** Draws the list, and returns a function that opens a tool by its name. */
export function toolsTab(main: HTMLElement, registry: Registry): (name: string) => void {
  const { element, rows } = ui.searchableList("Find a tool");
  const detail = box("detail");
  const overviewRow = h("a", { className: "row", href: "#tools" }, "Overview");
  ui.fill(rows, overviewRow, ...registry.tools.map((tool) => rowOf(tool, registry)));
  ui.fill(main, element, detail);
  let shown: string | undefined;
  return (name) => {
    if (name === shown) return; // what the developer has typed stays
    shown = name;
    const tool = registry.tools.find((each) => each.name === name);
    ui.markCurrent(rows, tool ? `#tools/${name}` : "#tools");
    ui.fill(detail, ...(tool ? toolView(tool, registry) : overview(registry)));
  };
}

function rowOf(tool: Tool, registry: Registry): HTMLElement {
  const hasAdvice = findingsOf(tool, registry).length > 0;
  const marks = [hasAdvice && badge("advice"), isWrite(tool) && badge("write", "caution"), faint(bytes(sizeOf(tool)))];
  return h("a", { className: "row", href: `#tools/${tool.name}` }, code(tool.name), ...marks);
}

/** Returns the lint's notes on a tool, or with none, those on the whole registry. Each begins with its tool's name. */
function findingsOf(tool: Tool | undefined, { tools, lint, advice }: Registry): HTMLElement[] {
  const longestFirst = tools.toSorted((a, b) => b.name.length - a.name.length);
  const isAbout = (text: string): boolean =>
    tool === longestFirst.find(({ name }) => text.startsWith(name) && /^[:.[]/.test(text.slice(name.length)));
  return [
    ...(lint ?? []).filter(isAbout).map((text) => note(text, "bad")),
    ...(advice ?? []).filter(isAbout).map((text) => note(text, "caution")),
  ];
}

function toolView(tool: Tool, registry: Registry): ui.Child[] {
  const hints = Object.keys(tool.annotations ?? {}).filter((hint) => hint !== "readOnlyHint");
  const json = (value: unknown): HTMLElement => ui.pre(JSON.stringify(value, null, 2));
  return [
    h("h2", {}, tool.name),
    box(
      "badges",
      isWrite(tool) ? badge("write", "caution") : badge("read-only", "good"),
      ...hints.map((hint) => badge(hint)),
      tool.confirm && badge("asks the person"),
      tool.page && badge("runs in the page"),
      faint(tool.scopes ? `Scopes: ${tool.scopes.join(", ")}` : "On every page"),
    ),
    h("p", {}, tool.description),
    ...findingsOf(tool, registry),
    tryPanel(tool, registry.endpoint),
    box(
      "columns",
      section(`What a model reads, ${bytes(sizeOf(tool))}`, json(forModel(tool))),
      section("The schema of its result", json(tool.outputSchema ?? {})),
    ),
  ];
}

function overview(registry: Registry): ui.Child[] {
  const { tools } = registry;
  const scopes = [...new Set(tools.flatMap((tool) => tool.scopes ?? []))].sort();
  const inScope = (scope: string): Tool[] => tools.filter((tool) => tool.scopes?.includes(scope) ?? true);
  const rows = [
    totalsRow("A page with no scope", inScope("")),
    ...scopes.map((scope) => totalsRow(code(scope), inScope(scope))),
    ...(scopes.length > 0 ? [totalsRow("All tools together", tools)] : []),
  ];
  const caption =
    "Each scope is counted with the tools that every page has. The limits are those of ChatGPT's browser.";
  return [
    h("h2", {}, `${tools.length} tools at ${registry.endpoint}`),
    h("p", {}, faint(caption)),
    ui.table(["Scope", `Tools, of ${maxTools}`, `Size, of ${bytes(maxBytes)}`], rows),
    ...findingsOf(undefined, registry),
  ];
}

function totalsRow(label: ui.Child, tools: Tool[]): ui.Child[][] {
  const size = tools.reduce((sum, tool) => sum + sizeOf(tool), 0);
  const gauge = (value: number, max: number, text: string): ui.Child[] => [
    h("meter", { max, low: 0.8 * max, high: 0.99 * max, optimum: 0, value }),
    value > max ? badge(`${text}, too many`, "bad") : text,
  ];
  return [[label], gauge(tools.length, maxTools, `${tools.length}`), gauge(size, maxBytes, bytes(size))];
}
