// Fills in the fields that come from a scope, and keeps an agent's write to the record that it has in mind.

import type { CallOptions, Result } from "../core/contract.ts";
import { failure, invalid, refusalOf, withNote } from "../core/result.ts";
import type { Spec, Values } from "../core/spec.ts";
import { sleep } from "../core/wait.ts";
import { listen } from "../page/document.ts";
import type { Navigating } from "../page/navigation.ts";
import { refuse } from "../page/observe.ts";
import { agrees, fieldsOf, recordOf, refuseAmbiguous, type Shown, textOf, valuesOf } from "../page/record.ts";
import type { Runtime } from "../page/runtime.ts";
import { unshadowed } from "../page/unshadowed.ts";
import { hasChanged, remember } from "./remembered.ts";

/** For how many milliseconds the news of another record is held, so that calls which were made together all get it. */
const madeTogether = 150;
/** For how many milliseconds after the person's click a record may still be on its way. */
const slowRoute = 5000;

export function install(runtime: Runtime, signal: AbortSignal): void {
  const { hooks } = runtime;
  const choseAt = watchChoosing(signal);
  hooks.isShown = (spec, input) => isShown(runtime, spec, input);
  hooks.followRecords = () => {
    const opened = followRecords(runtime, choseAt);
    const wasChoosing = performance.now() < choseAt() + slowRoute;
    return (scopes) => {
      const { note, isPlain } = opened(scopes);
      return isPlain && !wasChoosing ? undefined : note;
    };
  };
  hooks.outer.push(async (spec, input, options, next) => {
    const opened = spec.page && isAgents(options) ? followRecords(runtime, choseAt) : undefined;
    const result = await (spec.scopeFields ? withValues(runtime, spec, input, options, next) : next(input));
    const note = result.success && opened?.([]).note;
    return note ? withNote(result, note) : result;
  });
}

/** A simulator's calls are a person's trials, and tell the agent nothing. */
function isAgents({ source }: CallOptions): boolean {
  return source !== "human" && source !== "simulator";
}

function shownFor(runtime: Runtime, spec: Spec, isAgents = true): Shown {
  return recordOf(runtime, spec, isAgents ? runtime.hooks.formsOf?.(spec) : []);
}

async function withValues(
  runtime: Runtime,
  spec: Spec,
  input: unknown,
  options: CallOptions,
  next: (input: unknown) => Promise<Result>,
): Promise<Result> {
  const end = (refusal: Result) => refuse(runtime, spec, options, refusal);
  if (typeof input !== "object" || Array.isArray(input))
    return end(failure("INVALID_INPUT", "The input must be an object."));
  const own = fieldsOf(spec, (field) => (input as Values)[field]);
  const isPersons = options.source === "human";
  if (isPersons && spec.scopeFields?.every((field) => field in own)) return next(input);
  let shown: Shown;
  try {
    shown = shownFor(runtime, spec, options.source === "agent");
  } catch (error) {
    return end(refusalOf(error));
  }
  if (shown.rivals) return end(refuseAmbiguous(spec, shown.rivals));
  if (isPersons) return next({ ...input, ...shown.values, ...own });

  const isChanged = isAgents(options) && hasChanged(spec, shown);
  const writes = !spec.annotations?.readOnlyHint;
  if (isChanged && writes) {
    const message = `The page has moved to another record, so nothing was done. ${describe(spec, shown)} If that is the one you mean, call again. If not, open the other first.`;
    return tell(spec, shown, options, () => end(failure("CONFLICT", message)));
  }
  const wrong = Object.keys(own).filter((field) => textOf(own[field]) !== textOf(shown.values[field]));
  if (wrong.length) {
    const message = `is set by the page, and differs from what you gave. ${describe(spec, shown)} Leave it out, or open the other record first`;
    return end(invalid(wrong.map((path) => ({ path, message }))));
  }
  // A read does not say whose data it gives.
  if (isAgents(options)) remember(spec, shown, !isChanged);
  const result = await next({ ...input, ...shown.values });

  // The person may have opened another while the call waited for them.
  const now = !result.success && result.error.code === "CONFLICT" && isAgents(options) && attempt(runtime, spec);
  return now && hasChanged(spec, now)
    ? tell(spec, now, options, async () => withNote(result, describe(spec, now)))
    : result;
}

/** Gives the agent a result that names the record. Until it has that, its other writes are refused too. */
async function tell(spec: Spec, shown: Shown, { signal }: CallOptions, answer: () => Promise<Result>): Promise<Result> {
  remember(spec, shown, false);
  const [result] = await Promise.all([answer(), sleep(madeTogether)]);
  if (!signal?.aborted) remember(spec, shown, true);
  return result;
}

function describe({ secrets }: Spec, { values }: Shown): string {
  const shown = (text: string) => (/^[\w-]+$/.test(text) ? text : JSON.stringify(text));
  const named = Object.entries(values).map(([field, value]) =>
    secrets?.includes(field) ? `a secret ${field}` : `${field} ${shown(textOf(value))}`,
  );
  return `The page shows ${named.join(" and ") || "no record"}.`;
}

/** Returns a tool's record, unless the page's markup is broken. A call reports that. */
function attempt(runtime: Runtime, spec: Spec): Shown | undefined {
  try {
    return shownFor(runtime, spec);
  } catch {
    return;
  }
}

/** The site's own question may have the focus, so a record that has rivals still counts. */
function isShown(runtime: Runtime, spec: Spec, input: unknown): boolean {
  const used = fieldsOf(spec, (field) => (input as Values | null)?.[field]);
  const { values = {}, rivals = [] } = attempt(runtime, spec) ?? {};
  return agrees(used, values) || rivals.some((from) => agrees(used, valuesOf(from, spec)));
}

/**
 * Follows the records while an agent opens something. The returned function remembers those that have changed or are in
 * some scopes, and words them. They are plain if each has changed, as was to be expected.
 */
function followRecords(
  runtime: Runtime,
  choseAt: () => number,
): (scopes: string[]) => { note: string; isPlain: boolean } {
  const began = performance.now();
  const specs = [...runtime.specs.values()].filter(({ scopeFields }) => scopeFields);
  const before = specs.map((spec) => attempt(runtime, spec)?.values ?? {});
  return (scopes) => {
    const notes = new Set<string>();
    let isPlain = true;
    for (const [at, spec] of specs.entries()) {
      const shown = attempt(runtime, spec);
      if (!shown || !Object.keys(shown.values).length) continue;
      const isNew = !agrees(shown.values, before[at] as Values);
      if (!isNew && !shown.scopes.some((scope) => scopes.includes(scope))) continue;
      // If the person has chosen something meanwhile, the record may be theirs.
      remember(spec, shown, choseAt() < began);
      notes.add(describe(spec, shown));
      isPlain &&= isNew;
    }
    return { note: [...notes].join(" "), isPlain };
  };
}

/** Returns a function that gives the time of the person's last act that may open a record. */
function watchChoosing(signal: AbortSignal): () => number {
  let at = -Infinity;
  const onClick = ({ isTrusted, target }: Event): void => {
    const isEntry = target instanceof Element && unshadowed(target).closest("input,textarea,label,.webmcp-confirm");
    if (isTrusted && !isEntry) at = performance.now();
  };
  window.addEventListener("click", onClick, true);
  signal.addEventListener("abort", () => window.removeEventListener("click", onClick, true));
  listen((globalThis as { navigation?: EventTarget }).navigation, "navigate", signal, (event) => {
    const { userInitiated, navigationType } = event as Navigating;
    if (userInitiated && navigationType === "traverse") at = performance.now();
  });
  return () => at;
}
