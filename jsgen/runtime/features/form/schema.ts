import { fieldSchema, type Schema } from "../../core/spec.ts";
import { describeChoices } from "../../host/choice-schema.ts";
import { warnOnce } from "../../page/document.ts";
import { tidy } from "../../page/label.ts";
import type { Listing } from "../../page/runtime.ts";
import { controlsOf, optionsOf, zoneControl } from "./controls.ts";
import { pathOf, readScalar } from "./input.ts";

/** Copies a declared schema, with the options of the form's lists, and without the fields that hidden controls fill. */
export function schemaWithin(form: HTMLFormElement, declared: Schema, listing: Listing): Schema {
  const schema = structuredClone(declared);
  const all = controlsOf(form);
  for (const name of new Set(all.map((control) => control.name))) {
    const field = schemaAt(schema, fieldSchema(schema, name) ? name : pathOf(name));
    if (!field) continue;
    const controls = all.filter((control) => control.name === name);
    const options = optionsOf(controls)?.filter(({ value }) => value);
    const lacksZone = /time$/.test(field.format ?? "") && !all.some((control) => control.name === zoneControl);
    if (lacksZone && controls.some(({ type }) => /time/.test(type))) {
      warnOnce(
        `The server will refuse a time in "${name}", which has no zone. Give its form a ${zoneControl} control.`,
      );
    }
    if (controls.every(({ type }) => type === "hidden")) {
      if (schema.properties?.[pathOf(name)]?.type !== "array")
        omit(schema, fieldSchema(schema, name) ? name : pathOf(name));
    } else if (field.format === "date-time" && controls.every(({ type }) => type === "date")) {
      field.format = "date";
    } else if (options?.length && !field.enum && field.type !== "boolean") {
      const labels = new Map(options.map(({ value, label }) => [value, tidy(label) === value ? "" : tidy(label)]));
      const choices = [...labels].map(([value, label]) => ({ value: readScalar(field, value, "UTC"), label }));
      Object.assign(field, describeChoices(field, choices, listing));
    }
  }
  return schema;
}

function omit(root: Schema, path: string): void {
  const [, outer, key = path] = Object.hasOwn(root.properties ?? {}, path) ? [] : (/(.*)\.(.*)/.exec(path) ?? []);
  const object = (outer ? schemaAt(root, outer) : root) ?? {};
  delete object.properties?.[key];
  if (object.required) object.required = object.required.filter((name) => name !== key);
}

/** Finds a field's schema by a path such as lines.size, looking through lists and the choice of null. */
function schemaAt(root: Schema, path: string): Schema | undefined {
  const single = (schema: Schema | undefined): Schema | undefined => {
    const inner = schema?.items ?? schema?.anyOf?.[0];
    return inner ? single(inner) : schema;
  };
  const steps = fieldSchema(root, path) ? [path] : path.split(".");
  return steps.reduce<Schema | undefined>((schema, step) => single(fieldSchema(schema, step)), root);
}
