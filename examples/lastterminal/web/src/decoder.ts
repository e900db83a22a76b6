import { tools } from "../webmcp/tools.js";
import { clueAfter } from "./clues.ts";
import { byId, fill, make, onSubmit } from "./dom.ts";
import type { Snapshot } from "./game.ts";

export const cipher = byId<HTMLInputElement>("cipher");
let captured: string | undefined;

export function setUpDecoder(): void {
  onSubmit(byId("decoder-form"), () => tools.decode_message({ message: cipher.value }));
}

export function drawDecoder({ state, screen }: Snapshot): void {
  const name = clueAfter("Captured cipher: ", state);
  if (name && (name !== captured || !cipher.value)) cipher.value = name; // in place of an earlier guess
  captured = name;
  fill(byId("candidates"), screen.decoding?.candidates ?? [], (codes) => codes.map((code) => make("li", {}, code)));
}
