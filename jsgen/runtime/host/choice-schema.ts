import type { Choice } from "../core/contract.ts";
import type { Schema } from "../core/spec.ts";
import { capped } from "../page/label.ts";
import type { Listing } from "../page/runtime.ts";

/** How many choices of one field the schema names: exactly, and as examples. With more, it admits any value. */
const mostChoices = 100;
const mostExamples = 20;

export type Labelled = Extract<Choice, object>;

/** Returns the keywords that tell an agent a field's choices. */
export function describeChoices(field: Schema, list: Labelled[], listing: Listing): object {
  const noted = (note: string): string => `${field.description ?? ""} ${note}`.trim();
  // A number that travels as text is offered as text.
  const asSent = (choice: Labelled) => (field.type === "string" ? { ...choice, value: `${choice.value}` } : choice);
  if (listing !== "exact") {
    const some = list.slice(0, mostExamples).map(asSent);
    if (!some.length) return {};
    const titled = some.map(({ value, label }) => ({
      type: field.type,
      examples: [value],
      ...(label && { title: capped(label) }),
    }));
    return {
      description: noted("The examples may be out of date, and there may be others."),
      examples: some.map(({ value }) => value),
      ...(some.some(({ label }) => label) && { anyOf: titled }),
    };
  }
  // An empty enum is not a valid schema, and some clients would reject every tool for it.
  if (!list.length) return { description: noted("There is nothing to choose at present.") };
  const shown = list.slice(0, mostChoices).map(asSent);
  // An integer that JavaScript would round travels as a string.
  const typeOf = (value: unknown) => (typeof value === "string" ? "string" : field.type);
  const anyOf = shown.map(({ value, label }) => ({
    type: typeOf(value),
    enum: [value],
    ...(label && { title: capped(label) }),
  }));
  const type = anyOf.every((choice) => choice.type === field.type) ? field.type : undefined;
  if (shown.length < list.length) {
    const other = { type: field.type, description: `One of ${list.length - shown.length} more, not listed here.` };
    return { type, anyOf: [...anyOf, other] };
  }
  return { type, enum: shown.map(({ value }) => value), ...(shown.some(({ label }) => label) && { anyOf }) };
}
