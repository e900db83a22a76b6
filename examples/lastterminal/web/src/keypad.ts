import { beat, button, byId, make, onSubmit } from "./dom.ts";
import { click } from "./sound.ts";

export interface Keypad {
  /** Presses the keys of a code that someone else entered. */
  mime(code: unknown): Promise<void>;
  /** Shows the lock's state, and is ready for another try. */
  settle(open: boolean): void;
}

export function keypad(name: string, enter: (code: string) => unknown): Keypad {
  const form = byId(`${name}-keypad`);
  const display = byId<HTMLInputElement>(`${name}-code`);
  const press = (digit: string): void => {
    display.value = (display.value + digit).slice(0, 4);
    click();
  };
  const keys = new Map([..."1234567890"].map((digit) => [digit, button(() => press(digit), digit)]));
  const clear = button(() => {
    display.value = "";
  }, "Clear");
  const digits = [...keys.values()];
  for (const [digit, key] of keys) key.value = digit;
  digits.splice(9, 0, clear);
  form.querySelector(".keys")?.append(...digits, make("button", { type: "submit", className: "primary" }, "Enter"));
  onSubmit(form, () => enter(display.value));

  return {
    async mime(code: unknown): Promise<void> {
      display.value = "";
      for (const digit of `${code}`.replace(/\D/g, "").slice(0, 4)) {
        press(digit);
        keys.get(digit)?.classList.add("pressed");
        await beat(130);
        keys.get(digit)?.classList.remove("pressed");
      }
    },
    settle(open: boolean): void {
      form.dataset.open = `${open}`;
      if (!open) display.value = "";
    },
  };
}
