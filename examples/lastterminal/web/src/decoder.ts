import { tools } from "../webmcp/tools.js";
import { clueAfter } from "./clues.ts";
import { byId, fill, make, onSubmit } from "./dom.ts";
import type { Snapshot } from "./game.ts";

export const cipher = byId<HTMLInputElement>("cipher");

export function setUpDecoder(): void {
  onSubmit(byId("decoder-form"), () => tools.decode_message({ message: cipher.value }));
}

export function drawDecoder({ state, screen }: Snapshot): void {
  cipher.value ||= clueAfter("Captured cipher: ", state) ?? "";
  fill(byId("candidates"), screen.decoding?.candidates ?? [], (codes) => codes.map((code) => make("li", {}, code)));
}
