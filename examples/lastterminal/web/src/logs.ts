import { tools } from "../webmcp/tools.js";
import { button, byId, fill, make } from "./dom.ts";
import type { Snapshot } from "./game.ts";

export function drawLogs({ screen: { room, log, ending } }: Snapshot): void {
  const entries = room?.logs ?? [];
  const list = byId("log-list");
  byId("logs").hidden = entries.length === 0 || (room?.system === "exit" && !!ending && !log);
  fill(
    list,
    entries.map(({ id, title }) => ({ id, title })),
    (named) =>
      named.map(({ id, title }) => button(() => tools.read_log({ logId: id }), make("b", {}, id), ` ${title}`)),
  );
  for (const [i, choice] of list.querySelectorAll("button").entries()) {
    choice.value = entries[i]?.id ?? "";
    choice.dataset.read = `${!!entries[i]?.read}`;
    choice.ariaCurrent = `${choice.value === log?.id}`;
  }
  fill(byId("log"), log?.text ?? "", (text) => (text ? [text] : []));
}
