/** How many characters of a person's text an agent is shown as one label. */
const longestLabel = 60;

/** Puts text on one line, without the characters that are invisible or reorder it. */
export function tidy(text: string): string {
  return text
    .replace(/[\u200b\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu, "")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
}

/** Shortens text to a label, between two characters. */
export function capped(text: string, longest = longestLabel): string {
  const characters = [...text.slice(0, 2 * longest + 1)];
  return characters.length > longest ? `${characters.slice(0, longest - 1).join("")}…` : text;
}
