import { tools } from "../webmcp/tools.js";
import { button, byId, fill, make, onSubmit } from "./dom.ts";
import type { Snapshot } from "./game.ts";

export const query = byId<HTMLInputElement>("query");

function search(words: string): Promise<unknown> {
  query.value = words;
  return tools.inspect_archive({ query: words });
}

export function setUpArchive(): void {
  byId("archive-open").onclick = () => tools.open_archive();
  onSubmit(byId("archive-form"), () => search(query.value));
}

export function drawArchive({ screen }: Snapshot): void {
  byId("seal").hidden = !!screen.index;
  byId("stacks").hidden = !screen.index;
  fill(byId("topics"), screen.index?.topics ?? [], (topics) =>
    topics.map((topic) => button(() => search(topic), topic)),
  );
  fill(byId("records"), screen.search?.records ?? [], (records) =>
    records.map(({ title, text }) => make("article", {}, make("h3", {}, title), make("p", {}, text))),
  );
}
