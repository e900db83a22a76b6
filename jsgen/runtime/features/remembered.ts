// Remembers, for each scope and field, the value that the agent last used, opened or was told.

import type { Spec } from "../core/spec.ts";
import { type Shown, textOf } from "../page/record.ts";
import { shared } from "../page/shared.ts";

interface Known {
  scope: string;
  field: string;
  /** It is unset while the agent may have either of two values in mind. */
  value: string | undefined;
}

/** The latest comes last. */
function known(): { all: Known[] } {
  return shared("known", () => ({ all: [] }));
}

/** Reports whether the agent may have another record in mind than the one that is shown. A first value is no change. */
export function hasChanged(spec: Spec, { values }: Shown): boolean {
  const scopes = spec.scopes ?? [spec.name];
  return Object.entries(values).some(([name, value]) => {
    const latest = known().all.findLast(({ scope, field }) => field === name && scopes.includes(scope));
    return latest && latest.value !== textOf(value);
  });
}

/** Notes that the agent knows of the record that is shown, or else that it is not certain to. */
export function remember(spec: Spec, { values, scopes }: Shown, isCertain: boolean): void {
  const state = known();
  for (const scope of spec.scopes ? scopes : [spec.name]) {
    for (const [field, value] of Object.entries(values)) {
      state.all = state.all.filter((each) => each.scope !== scope || each.field !== field);
      state.all.push({ scope, field, value: isCertain ? textOf(value) : undefined });
    }
  }
}
