// Each line under a @ts-expect-error must fail to compile, and every other line must compile.
import { usePageTool, useScope, useWrites } from "./react.js";
import type * as app from "./tools.js";
import { CallError, createClient, refresh, subscribe, tools, unwrap } from "./tools.js";

const wanted: app.TicketInput = { id: 1, urgency: "low", seats: undefined, note: undefined, linked: [] };
const ticket: app.Ticket = await unwrap(tools.buy({ value: wanted }));
const seats: number | undefined = ticket.linked[0]?.seats;
const page: app.PageTicket = await unwrap(createClient({ headers: { Cookie: "a=b" } }).search());
const brief: app.TicketInListTickets[] = await unwrap(tools.list_tickets());
// @ts-expect-error a rule has hidden it
brief[0]?.seats;
const ours: app.Point = { label: "here" };
const theirs: app.ImagePoint = { X: 1, Y: 2 };
const record: app.Record = { Of: { Ends: { Won: true } } satisfies app.Document };
const ended: app.JsgenTestResult = record.Of.Ends;
refresh(document);

const { byUrgency }: app.Tally = await unwrap(tools.tally());
const urgency: app.Urgency = "high";
console.log(seats, page, ours, theirs, ended, byUrgency[urgency]);
// @ts-expect-error not one of the map's keys
byUrgency.urgent;

const bought = await tools.buy({ value: wanted });
if (!bought.success) {
  console.log(bought.error.code === "SOLD_OUT", bought.error.code === "DECLINED");
  // @ts-expect-error a mistyped code
  console.log(bought.error.code === "SOLDOUT");
}
// @ts-expect-error with an empty Fails, there are only the library's
export const none: app.ErrorCode<"search"> = "SOLD_OUT";
export const any: app.ErrorCode<"tally"> = "ANYTHING";
unwrap(bought).catch((error: unknown) => error instanceof CallError && error.faults[0]?.path);

subscribe((event) => event.tool === "buy" && event.input.value.id + 1);
// @ts-expect-error another tool's input
subscribe((event) => event.tool === "highlight" && event.input.value);
// @ts-expect-error a client cannot run a page tool
createClient().highlight;

useScope("task", { values: { taskId: undefined }, element: { current: document.body } });
// @ts-expect-error a value of the wrong type
useScope("task", { values: { taskId: "1" } });
usePageTool("highlight", ({ row }) => row.toFixed());
// @ts-expect-error the wrong output
usePageTool("highlight", ({ row }) => row);
useWrites((event) => event.tool === "buy" && event.result.success && event.result.data.seats);
