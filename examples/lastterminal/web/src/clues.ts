import type { Output } from "../webmcp/tools.js";

/** Returns the rest of the clue that has these words, if it has been found. */
export function clueAfter(words: string, { clues }: Output<"get_game_state">): string | undefined {
  return clues.find((clue) => clue.includes(words))?.split(words)[1];
}
