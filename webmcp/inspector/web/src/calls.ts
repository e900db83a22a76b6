// The list of calls, and the one that is open.

import { getCall, type News, type Summary } from "./api.ts";
import { callView, outcomeBadge, timeOf } from "./call.ts";
import { box, code, faint, fill, h, markCurrent, note, searchableList } from "./dom.ts";

export interface CallsTab {
  add(news: News): void;
  open(id: string): Promise<void>;
}

export function callsTab(main: HTMLElement, endpoint: string): CallsTab {
  const { element, rows, filter } = searchableList("Filter by tool, source or code");
  const detail = box("detail");
  fill(main, element, detail);
  let openID = "";
  return {
    add({ calls, firstId }): void {
      for (const call of calls ?? []) rows.prepend(rowOf(call));
      while (Number(rows.lastElementChild?.id) < firstId) rows.lastElementChild?.remove();
      if (calls) filter();
      markCurrent(rows, `#calls/${openID}`);
    },
    async open(id): Promise<void> {
      openID = id;
      markCurrent(rows, `#calls/${id}`);
      const view = !id
        ? [faint("Calls appear in the list as they end, from any source. Choose one to see what it did.")]
        : await getCall(Number(id)).then(
            (call) => [h("h2", {}, call.tool), ...callView(call, endpoint)],
            (error: Error) => [note(error.message, "caution")],
          );
      if (openID === id) fill(detail, ...view);
    },
  };
}

function rowOf(call: Summary): HTMLElement {
  const link = { className: "row", id: `${call.id}`, href: `#calls/${call.id}` };
  return h("a", link, faint(timeOf(call)), code(call.tool), faint(call.source), outcomeBadge(call));
}
