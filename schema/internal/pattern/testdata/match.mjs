// Tries each pattern on each text, as a JSON Schema validator in JavaScript would.
import { readFileSync } from "node:fs";

const { patterns, texts } = JSON.parse(readFileSync(0, "utf8"));
const matches = patterns.map((pattern) => {
  try {
    const compiled = new RegExp(pattern, "u");
    return texts.map((text) => compiled.test(text));
  } catch {
    return null;
  }
});
console.log(JSON.stringify(matches));
