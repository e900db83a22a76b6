// Fills in a form's controls as a person would, and checks that they hold what was given.

import type { Fault } from "../../core/contract.ts";
import type { Spec } from "../../core/spec.ts";
import { nextTask } from "../../core/wait.ts";
import { instantOf, withoutOffset } from "./clock.ts";
import { type Control, controlsOf, isTickable, isUsable, mainButton, optionsOf, zoneOf } from "./controls.ts";
import type { Entry } from "./entries.ts";
import { readScalar } from "./input.ts";

/** What a control holds: its text or files, whether it is ticked, or whether each of its options is selected. */
type Content = (string | File | boolean)[];

export interface Fill {
  /** The button that an entry names by its value, or else the form's main one. */
  submitter: HTMLElement | undefined;
  /** Puts back what the fill replaced, except where someone has since changed it. */
  undo: () => void;
  /** Notes that the values were saved, so that those which were put back are out of date. */
  noteSaved: () => void;
}

/** What a control was put back to after another value was saved through it. */
const outdated = new WeakMap<Control, Content>();

export async function fill(form: HTMLFormElement, entries: Entry[]): Promise<Fill> {
  const zone = zoneOf(new FormData(form));
  const before = new Map(controlsOf(form).map((control) => [control, contentOf(control)]));
  let submitter: HTMLElement | undefined;
  // One control may enable the next or give it its options, so they are filled in order, with time to draw between.
  const names = [...before.keys()].map(({ name }) => name).concat(entries.map(({ name }) => name));
  for (const entry of entries.toSorted((a, b) => names.indexOf(a.name) - names.indexOf(b.name))) {
    const left = [...entry.values];
    const take = (option: string): boolean => {
      const at = left.findIndex((value) => meaning(entry, value, zone) === meaning(entry, option, zone));
      return at >= 0 && !!left.splice(at, 1);
    };
    // Several lists of one name each take the value that has their place.
    const takeNext =
      (value: string | File = "") =>
      (option: string) =>
        meaning(entry, value, zone) === meaning(entry, option, zone);
    for (const control of controlsOf(form).filter((each) => each.name === entry.name && isUsable(each))) {
      if (!before.has(control)) before.set(control, contentOf(control));
      if (control.type === "submit") submitter = take(control.value) ? control : submitter;
      else if (control.type === "file")
        setContent(control, left.splice(0, control.matches("[multiple]") ? Infinity : 1));
      else if (isTickable(control)) setContent(control, [take(control.value)]);
      else if (control instanceof HTMLSelectElement)
        setContent(control, selection(control, control.multiple ? take : takeNext(left.shift())));
      else setContent(control, [withoutOffset(control.type, `${left.shift() ?? ""}`, zone)]);
    }
    await nextTask();
  }
  const changes = [...before].map(([control, earlier]) => ({ control, earlier, filled: contentOf(control) }));
  const saved = changes.filter(({ control }) => entries.some(({ name }) => name === control.name));
  return {
    submitter: submitter ?? mainButton(form),
    undo() {
      const untouched = changes.splice(0).filter(({ control, filled }) => same(contentOf(control), filled));
      for (const { control, earlier } of untouched) setContent(control, earlier);
    },
    noteSaved() {
      for (const { control, earlier, filled } of saved) {
        if (same(earlier, filled)) outdated.delete(control);
        else outdated.set(control, earlier);
      }
    },
  };
}

/**
 * Names the controls that would undo an earlier call, in a form that has not been drawn again since. A form that lacks a
 * required value, and has no text in its markup, shows no record: it makes a new one each time.
 */
export function faultsOfOutdated({ inputSchema }: Spec, form: HTMLFormElement, entries: Entry[]): Fault[] {
  const controls = controlsOf(form).filter(isUsable);
  const isLacking = ({ name, type, value }: Control) =>
    !value && type !== "password" && inputSchema.required?.includes(name);
  const hasText = (each: Control) => /^text/.test(each.type) && (each as HTMLInputElement).defaultValue;
  const showsRecord = controls.some(hasText) || !controls.some(isLacking);
  const stale = controls.filter((control) => {
    const old = outdated.get(control);
    return showsRecord && old && same(old, contentOf(control)) && !entries.some(({ name }) => name === control.name);
  });
  const message = "the form still shows what this was before an earlier call; give the value that it is to have";
  return [...new Set(stale.map(({ name }) => name))].map((path) => ({ path, message }));
}

function selection(select: HTMLSelectElement, take: (option: string) => boolean): boolean[] {
  let room = select.multiple ? Infinity : 1;
  return [...select.options].map((option) => {
    const selected = room > 0 && !option.matches(":disabled") && take(option.value);
    if (selected) room--;
    return selected;
  });
}

/** Names each entry that the form would not send as it was given, as when a control has trimmed it or lacks its option. */
export function faultsOfFill(form: HTMLFormElement, data: FormData, entries: Entry[]): Fault[] {
  return entries.flatMap((entry) => {
    const controls = controlsOf(form).filter((control) => control.name === entry.name && isUsable(control));
    if (entry.leftOut !== undefined) return [];
    const message = isHeld(entry, data, controls) ? lengthFault(controls) : whyNotHeld(controls);
    return message ? [{ path: entry.name, message }] : [];
  });
}

function isHeld(entry: Entry, data: FormData, controls: Control[]): boolean {
  // What is ticked or selected is sent in the form's own order.
  const isSet = !entry.isColumn && controls.some((control) => control.matches("[type=checkbox],select[multiple]"));
  const meanings = (values: (string | File)[]): string => {
    const all = values.map((value) => meaning(entry, value, zoneOf(data)));
    return JSON.stringify(isSet ? all.sort() : all);
  };
  const held = data.getAll(entry.name);
  if (entry.isList)
    return meanings(held.filter((value) => !(value instanceof File) || value.name)) === meanings(entry.values);
  const nothing = entry.field.type === "boolean" ? "false" : "";
  return (held.length > 0 || !entry.isNull) && meanings([held.at(-1) ?? nothing]) === meanings(entry.values);
}

/** Returns text that is the same for two ways of writing one value, such as "on" and "true". */
function meaning({ field }: Entry, value: string | File, zone: string): string {
  if (value instanceof File) return `${value.name} ${value.size}`;
  const read = `${readScalar(field, value, zone)}`;
  const instant = /time$/.test(field.format ?? "") ? instantOf(read) : Number.NaN;
  return Number.isNaN(instant) ? read : `${instant}`;
}

const mostOptions = 30;

function whyNotHeld(controls: Control[]): string {
  if (!controls.length) return "the form has no control in which this can be set now";
  const options = optionsOf(controls)?.map(({ value }) => value);
  if (options) return `the form offers only ${JSON.stringify(options.slice(0, mostOptions))}`;
  const held = controls.map(({ value }) => JSON.stringify(value.slice(0, 100)));
  return `the form's ${controls[0]?.type} control would change this to ${held.join(", ")}`;
}

/** A browser checks the length only of text that was typed. */
function lengthFault(controls: Control[]): string | undefined {
  for (const { value, minLength, maxLength, type } of controls as HTMLInputElement[]) {
    if (!value || !/^(text|textarea|search|url|tel|email|password)$/.test(type)) continue;
    if (value.length < minLength) return `has ${value.length} characters; the minimum is ${minLength}`;
    if (maxLength >= 0 && value.length > maxLength)
      return `has ${value.length} characters; the maximum is ${maxLength}`;
  }
  return;
}

function contentOf(control: Control): Content {
  if (control instanceof HTMLSelectElement) return [...control.options].map((option) => option.selected);
  if (control.type === "file") return [...((control as HTMLInputElement).files ?? [])];
  return [isTickable(control) ? control.checked : control.value];
}

function same(a: Content, b: Content): boolean {
  return a.length === b.length && a.every((part, at) => part === b[at]);
}

/** Changes a control, with the events by which a framework's state follows. */
function setContent(control: Control, content: Content): void {
  if (same(contentOf(control), content)) return;
  // React ignores an event for a value that was set through the element's own setter, so this uses the prototype's.
  const set = (key: string, value: unknown) => Reflect.set(Object.getPrototypeOf(control), key, value, control);
  if (control instanceof HTMLSelectElement) {
    control.selectedIndex = -1;
    for (const option of control.options) if (content[option.index]) option.selected = true;
  } else if (control.type === "file") {
    const transfer = new DataTransfer();
    for (const file of content) if (file instanceof File) transfer.items.add(file);
    set("files", transfer.files);
  } else {
    set(isTickable(control) ? "checked" : "value", content[0]);
  }
  if (control.type === "radio" && !content[0]) return; // A person's choice has events only for the chosen button.
  // React learns of a tick from the click. One that is no MouseEvent does not tick the box again.
  for (const type of isTickable(control) ? ["click", "input", "change"] : ["input", "change"]) {
    control.dispatchEvent(new Event(type, { bubbles: true, composed: type !== "change" }));
  }
}
