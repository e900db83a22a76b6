import { type EffectCallback, useEffect, useLayoutEffect, useRef } from "react";

/** Runs an effect as the DOM changes, so that no call comes between what the person sees and what the tools use. */
export function useCommit(effect: EffectCallback, dependencies?: unknown[]): void {
  // React 18 warns of a layout effect in server rendering, where neither kind runs.
  const useEither = typeof document === "undefined" ? useEffect : useLayoutEffect;
  useEither(effect, dependencies);
}

/** Keeps the value of the last render that was committed, so that a new closure needs no new registration. */
export function useLatest<Value>(value: Value): { readonly current: Value } {
  const latest = useRef(value);
  useCommit(() => {
    latest.current = value;
  });
  return latest;
}
