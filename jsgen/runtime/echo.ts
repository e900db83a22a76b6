/** A text that shares this many characters in a row with a secret is taken to repeat it. */
const pieceLength = 8;
/** Searching more characters than this, as in a file, would freeze the page. */
const longestSearch = 100_000;

/**
 * Returns a test of whether a text repeats one of the secrets: whole or in part, in any letter case, escaped for
 * Go, JSON, a URL or HTML, or in base64. A text is taken to repeat them if it, or they, are too long to search.
 */
export function echoDetector(secrets: string[]): (text: string) => boolean {
  const distinct = [...new Set(secrets)];
  if (distinct.reduce((sum, { length }) => sum + length, 0) > longestSearch) return () => true;
  const pieces = new Set<string>();
  const lengths = new Set<number>();
  for (const secret of distinct) {
    for (const spelling of [fold(secret), fold(secret.trim()), fold(base64(secret))]) {
      const length = Math.min(spelling.length, pieceLength);
      if (!length) continue;
      lengths.add(length);
      for (let at = 0; at + length <= spelling.length; at++) pieces.add(spelling.slice(at, at + length));
    }
  }
  const hasPiece = (text: string): boolean => {
    for (const length of lengths) {
      for (let at = 0; at + length <= text.length; at++) {
        if (pieces.has(text.slice(at, at + length))) return true;
      }
    }
    return false;
  };
  return (text) => {
    if (!pieces.size) return false;
    if (text.length > longestSearch) return true;
    const spellings = [text, ...unescapers.map((unescaper) => unescaper(text))];
    return [...new Set(spellings)].some((spelling) => hasPiece(fold(spelling)));
  };
}

/** Erases differences of letter case, and between a space and the plus sign that a query writes for it. */
function fold(text: string): string {
  return text.toUpperCase().replaceAll("+", " ");
}

function base64(text: string): string {
  const bytes = Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte));
  return btoa(bytes.join("")).replace(/=+$/, "");
}

const controlCharacters: Record<string, string> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };
const entities: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

const unescapers: ((text: string) => string)[] = [
  (text) =>
    text.replace(/(%[\da-f]{2})+/gi, (run) =>
      new TextDecoder().decode(Uint8Array.from(run.slice(1).split("%"), (hex) => Number.parseInt(hex, 16))),
    ),
  (text) =>
    text.replace(/\\(u[\da-fA-F]{4}|U000[\da-fA-F]{5}|x[\da-fA-F]{2}|.)/g, (_escape, code: string) =>
      code.length > 2 ? String.fromCodePoint(Number.parseInt(code.slice(1), 16)) : (controlCharacters[code] ?? code),
    ),
  (text) =>
    text.replace(
      /&(?:#(\d{1,6})|(amp|lt|gt|quot|apos));/g,
      (_entity, digits: string, name: string) => entities[name] ?? String.fromCodePoint(Number(digits)),
    ),
];
