// Calls a tool through its real endpoint.

import { getCall, getNews, isWrite, type Tool } from "./api.ts";
import { callView } from "./call.ts";
import { box, type Child, fill, h, note, section } from "./dom.ts";
import { exampleOf } from "./example.ts";

interface Reply {
  error?: { code: string; message: string; approval?: string; question?: { text: string; allow?: string } };
}

/** One control serves every tool, so that a header is pasted once. It is never stored. */
const pastedHeader = h("input", {
  type: "password",
  autocomplete: "off",
  ariaLabel: "A header to send",
  placeholder: "Your cookies are sent. Add a header, as in Authorization: Bearer …",
});

export function tryPanel(tool: Tool, endpoint: string): HTMLElement {
  const example = JSON.stringify(exampleOf(tool.callSchema ?? tool.inputSchema) ?? {}, null, 2);
  const input = h("textarea", { value: example, ariaLabel: "Input", spellcheck: false });
  const output = box("output");
  const onclick = async (): Promise<void> => {
    button.disabled = input.readOnly = true;
    fill(output);
    const view = await run(tool, endpoint, input.value, output).catch((error: Error) => [note(error.message, "bad")]);
    fill(output, ...view);
    button.disabled = input.readOnly = false;
  };
  const className = isWrite(tool) ? "primary caution" : "primary";
  const button = h("button", { type: "button", className, onclick }, isWrite(tool) ? "Run this write" : "Run");
  return section("Try it", input, box("actions", pastedHeader, button), output);
}

async function run(tool: Tool, endpoint: string, body: string, output: HTMLElement): Promise<Child[]> {
  const declined = [note("The tool was not run.")];
  const headers = headersFor(tool);
  const address = `${endpoint}call/${tool.name}`;
  const before = (await getNews(0)).calls?.at(-1)?.id ?? 0;
  if (tool.confirm && !tool.asks && !(await ask(output, `Allow ${tool.title ?? tool.name}?`))) return declined;
  for (;;) {
    const response = await fetch(address, { method: "POST", credentials: "include", headers, body }).catch(() => {
      throw new Error(`POST ${address} got no reply. If it was a write, it may have run.`);
    });
    const { error }: Reply = (await response.json().catch(() => null)) ?? {};
    if (error?.approval) {
      if (!(await ask(output, error.question?.text ?? error.message, error.question?.allow))) return declined;
      headers.set("Webmcp-Approval", error.approval);
      continue;
    }
    // The recorded call is shown in place of the reply, since it is masked and has the requests to routes.
    const recorded = (await getNews(before)).calls?.findLast((c) => c.tool === tool.name && c.source === "simulator");
    if (recorded) return callView(await getCall(recorded.id), endpoint);
    const answer = `POST ${address} answered ${response.status}${error?.message ? ` (${error.message})` : ""}`;
    const remedy = response.ok
      ? "Check that the registry has WithTrace(panel.Record), and that Options.Endpoint is where it is mounted."
      : "If that is your own middleware, sign in or paste a header. Otherwise check Options.Endpoint.";
    return [note(`${answer}, and the inspector recorded no call. ${remedy}`, "bad")];
  }
}

function headersFor(tool: Tool): Headers {
  const headers = new Headers({ "Content-Type": "application/json", "Webmcp-Source": "simulator" });
  if (isWrite(tool)) headers.set("Idempotency-Key", crypto.getRandomValues(new Uint32Array(4)).join("-"));
  const pasted = pastedHeader.value.trim();
  if (!pasted) return headers;
  const [, name, value] = /^([\w-]+):\s*([ -~]+)$/.exec(pasted) ?? [];
  if (!name || !value) throw new Error("Write the header in ASCII as Name: value, such as Authorization: Bearer abc.");
  if (!new Request(location.href, { headers: { [name]: value } }).headers.has(name)) {
    throw new Error(`A page cannot set the header ${name}. For cookies, sign in to the site in this browser.`);
  }
  headers.set(name, value);
  return headers;
}

/** Shows the question that a person would get, and reports whether they approve. */
function ask(output: HTMLElement, question: string, allow = "Allow"): Promise<boolean> {
  return new Promise((answer) => {
    const choice = (label: string, className: string, approves: boolean): HTMLElement => {
      const onclick = (): void => {
        fill(output);
        answer(approves);
      };
      return h("button", { type: "button", className, onclick }, label);
    };
    const buttons = box("actions", choice(allow, "primary", true), choice("Decline", "", false));
    fill(output, section("The person is asked", note(question, "caution"), buttons));
  });
}
