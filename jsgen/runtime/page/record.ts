// Decides which record a call is about. Where the page does not show that, nothing here picks one.

import type { Result } from "../core/contract.ts";
import { parseExactly } from "../core/json.ts";
import { failure } from "../core/result.ts";
import type { Spec, Values } from "../core/spec.ts";
import { warnOnce } from "./document.ts";
import { focusedDialogs } from "./focus.ts";
import { holds } from "./frames.ts";
import type { Runtime } from "./runtime.ts";
import { activeScopes, placeOf, type ScopeSource } from "./scopes.ts";
import { unshadowed } from "./unshadowed.ts";

/** What the page shows of a tool's record. */
export interface Shown {
  /** The values of its fields that are tagged from:"scope". */
  values: Values;
  /** The scopes that give them. */
  scopes: string[];
  /** The form that has them, for a call that goes through one. */
  form?: HTMLFormElement;
  /** The elements and activations that disagree. If there are any, there are no values. */
  rivals?: ScopeSource[];
}

/** Returns the record of a call that needs its scopes' values, or goes through one of some forms. It may throw as valuesOf does. */
export function recordOf(runtime: Runtime, spec: Spec, forms: HTMLFormElement[] = []): Shown {
  const active = spec.scopes ? scopesFor(runtime, spec) : [];
  const carriers = spec.scopeFields ? active.filter(([, from]) => Object.keys(valuesOf(from, spec)).length) : [];
  const sources = foremost(carriers.map(([, from]) => from));
  const scopes = carriers.flatMap(([scope, from]) => (sources.includes(from) ? scope : []));
  const all = sources.map((from) => fieldsOf(spec, (field) => valuesOf(from, spec)[field]));
  // Two scopes' values are never mixed, so one must have all that the others have.
  const values = all.find((whole) => all.every((part) => agrees(part, whole)));
  if (!forms.length) return values || !all.length ? { values: values ?? {}, scopes } : disagreement(sources);

  const isInScope = (form: ScopeSource) => active.some(([, from]) => isWithin(form, placeOf(from)));
  const [form, ...others] = foremost(forms, isInScope) as [HTMLFormElement, ...HTMLFormElement[]];
  if (others.length) return disagreement([form, ...others]);
  const data = new FormData(form);
  const own = fieldsOf(spec, (field) => data.get(field) || undefined);
  const rivals = foremost([form, ...sources], () => true).filter((each) => each !== form);
  if (values && rivals.length && !agrees(own, { ...own, ...values })) return disagreement([form, ...rivals]);
  return { values: own, scopes: spec.scopes?.filter((scope) => active.some(([name]) => name === scope)) ?? [], form };
}

/** Returns what makes a tool's scopes active. A tool with no scope has them all. */
export function scopesFor(runtime: Runtime, { scopes }: Spec): [scope: string, from: ScopeSource][] {
  return activeScopes(runtime).filter(([scope]) => scopes?.includes(scope) ?? true);
}

/** Keeps those that come first: in a dialog that holds the focus, then rendered, then preferred, as activate is to markup. */
export function foremost<Source extends ScopeSource>(
  sources: Source[],
  isPreferred = (from: Source): boolean => !(from instanceof Element),
): Source[] {
  if (sources.length < 2) return sources;
  const inDialogs = focusedDialogs().map((dialog) => (from: Source) => isWithin(from, dialog));
  const tests = [...inDialogs, (from: Source) => placeOf(from) !== null && isRendered(placeOf(from)), isPreferred];
  return tests.reduce((left, test) => (left.some(test) ? left.filter(test) : left), sources);
}

function isWithin(from: ScopeSource, outer: Element | null | undefined): boolean {
  return !!outer && holds(outer, placeOf(from));
}

export function isRendered(place: Element | null | undefined): boolean {
  if (!place) return true;
  const element = unshadowed(place);
  // Such an element has no box of its own, and what is in it is drawn all the same.
  if (getComputedStyle(place).display === "contents") return isRendered(element.parentElement);
  return element.checkVisibility?.({ visibilityProperty: true }) ?? !element.closest("[hidden]");
}

/** Returns the values or the choices that a scope carries. It throws if those in markup are not JSON. */
export function carriedBy(from: ScopeSource, what: "values" | "choices"): Values | undefined {
  if (!(from instanceof Element)) return from[what];
  return parseExactly(unshadowed(from).getAttribute(`data-webmcp-${what}`) ?? "{}") as Values;
}

/** Returns a scope's values. A field that is given one choice, and no value, has that choice. It throws as carriedBy does. */
export function valuesOf(from: ScopeSource, spec: Pick<Spec, "scopeFields" | "choiceFields">): Values {
  const choices = spec.choiceFields && carriedBy(from, "choices");
  const onlyChoices = fieldsOf(spec, (field) => {
    const list = choices?.[field];
    return Array.isArray(list) && list.length === 1 ? (list[0]?.value ?? list[0]) : undefined;
  });
  return { ...onlyChoices, ...carriedBy(from, "values") };
}

/** Returns those of a tool's scope fields that have a value. */
export function fieldsOf({ scopeFields = [] }: Pick<Spec, "scopeFields">, find: (field: string) => unknown): Values {
  const entries = scopeFields.map((field) => [field, find(field)]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined && value !== null));
}

/** Writes a value so that 7, "7" and 7n are the same, as they are to the server. */
export function textOf(value: unknown): string {
  if (typeof value !== "object") return `${value}`;
  return JSON.stringify(value, (_key, member) => (typeof member === "bigint" ? `${member}` : member));
}

/** Reports whether each of some values is among others. */
export function agrees(part: Values, whole: Values): boolean {
  return Object.entries(part).every(([field, value]) => textOf(value) === textOf(whole[field]));
}

function disagreement(rivals: ScopeSource[]): Shown {
  return { values: {}, scopes: [], rivals };
}

/** Tells the developer what disagrees, and returns the result of the call. */
export function refuseAmbiguous({ name }: Spec, rivals: ScopeSource[]): Result {
  const described = rivals.slice(0, 5).map((from) => {
    if (!(from instanceof Element)) return `activate("${from.scope}", { values: ${textOf(from.values ?? {})} })`;
    return (unshadowed(from).cloneNode() as Element).outerHTML.replace(/<\/[^<]*$/, "").slice(0, 300);
  });
  warnOnce(
    `${name} was refused, since these disagree on its record: ${described.join(", ")}. Show one at a time, give activate an element, or mark other people's HTML with data-webmcp-ignore.`,
  );
  return failure(
    "CONFLICT",
    `The page shows several records or forms that ${name} could be about, so nothing was done. Open one alone, or ask the person to, then call again.`,
  );
}

/** Returns a function that reports whether one of some scopes has since come, changed its values, or come to the front. */
export function watchForArrival(bundles: Runtime[]): (scopes: string[]) => boolean {
  const survey = () => {
    const active = activeScopes(...bundles);
    return [...new Map(active).keys()].flatMap((scope) => {
      const sources = active.flatMap(([name, from]) => (name === scope ? from : []));
      const first = foremost(sources);
      return sources.map((from) => ({ scope, from, values: markupOf(from), isFirst: first.includes(from) }));
    });
  };
  const before = survey();
  return (scopes) =>
    survey().some(
      ({ scope, from, values, isFirst }) =>
        scopes.includes(scope) &&
        !before.some(
          (was) => was.scope === scope && was.from === from && was.values === values && (was.isFirst || !isFirst),
        ),
    );
}

function markupOf(from: ScopeSource): unknown {
  return from instanceof Element && unshadowed(from).getAttribute("data-webmcp-values");
}
