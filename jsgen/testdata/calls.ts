// Each line under a @ts-expect-error must fail to compile, and every other line must compile.
import { activate, type Input, implement, subscribe, tools } from "./tools.js";

const kinds: Input<"cart.add-item"> = { "first-name": "Ada", status: "done", tree: { children: [{ children: [] }] } };
const result = await tools["cart.add-item"]({ ...kinds, due: null, statuses: ["todo"], counts: { a: 1 }, id: "7" });
if (result.success) {
  const title: string | undefined = result.data.items[0]?.title;
  const next: string | null = result.data.next;
  console.log(title, next);
  // @ts-expect-error a pointer in a result may be null
  result.data.next.length;
} else {
  console.log(result.error.code);
}
// @ts-expect-error data is read before success is checked
result.data;
// @ts-expect-error a missing field
tools["cart.add-item"]({ status: "done" });
// @ts-expect-error a bad enum member
tools["cart.add-item"]({ ...kinds, status: "finished" });
// @ts-expect-error a bad enum member in a list
tools["cart.add-item"]({ ...kinds, statuses: ["finished"] });
// @ts-expect-error a wrong type, deep in a recursive one
tools["cart.add-item"]({ ...kinds, tree: { children: [{ children: [1] }] } });
// @ts-expect-error an unknown field
tools.add({ n: 1, m: 2 });
// @ts-expect-error an unknown tool
tools.subtract();

tools.echo();
tools.comment({ text: "the scope fills in taskId" });
tools.new({ mode: 1, free: [true] });
activate("task", { values: { taskId: 1 } });
// @ts-expect-error an unknown scope
activate("tsak");
// @ts-expect-error a value of the wrong type
activate("task", { values: { taskId: "1" } });

implement("highlight", ({ row }) => row.toFixed());
// @ts-expect-error the wrong output
implement("highlight", ({ row }) => row);
// @ts-expect-error not a page tool
implement("add", () => 1);

subscribe((event) => event.phase === "result" && event.tool === "add" && event.result.success && event.result.data + 1);
document.addEventListener("webmcp:result", (event) => event.detail.waitUntil(window.__webmcp.tools.echo()));
