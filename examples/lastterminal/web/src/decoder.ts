import { tools } from "../webmcp/tools.js";
import { byId, fill, make, onSubmit } from "./dom.ts";
import type { Snapshot } from "./game.ts";

export const cipher = byId<HTMLInputElement>("cipher");

export function setUpDecoder(): void {
  onSubmit(byId("decoder-form"), () => tools.decode_message({ message: cipher.value }));
}

export function drawDecoder({ screen }: Snapshot): void {
  cipher.value ||= screen.feed?.anomaly?.cipher ?? "";
  fill(byId("candidates"), screen.decoding?.candidates ?? [], (codes) => codes.map((code) => make("li", {}, code)));
}
