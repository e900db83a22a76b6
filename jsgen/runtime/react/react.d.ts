// All that the hooks use of React, which versions 18 and 19 both have.

declare module "react" {
  export type EffectCallback = () => (() => void) | undefined;
  export function useEffect(effect: EffectCallback, dependencies?: unknown[]): void;
  export function useLayoutEffect(effect: EffectCallback, dependencies?: unknown[]): void;
  export function useRef<Value>(initial: Value): { current: Value };
}
