import { beat, button, byId, make, onSubmit } from "./dom.ts";
import { click } from "./sound.ts";

export interface Keypad {
  /** Presses the keys of a code that someone else entered. */
  mime(code: unknown): Promise<void>;
  /** Shows the code that has opened the lock. With none, it is ready for another try. */
  reset(accepted?: string): void;
}

export function keypad(name: string, enter: (code: string) => unknown): Keypad {
  const form = byId(`${name}-keypad`);
  const display = byId<HTMLInputElement>(`${name}-code`);
  let acceptedCode: string | undefined;
  const show = (code: string): void => {
    if (display.value !== code) display.value = code;
    form.dataset.open = `${code === acceptedCode}`;
  };
  display.oninput = () => show(display.value);
  const press = (digit: string): void => {
    show((display.value + digit).slice(0, 4));
    click();
  };
  const keys = new Map([..."1234567890"].map((digit) => [digit, button(() => press(digit), digit)]));
  const clear = button(() => show(""), "Clear");
  const digits = [...keys.values()];
  for (const [digit, key] of keys) key.value = digit;
  digits.splice(9, 0, clear);
  form.querySelector(".keys")?.append(...digits, make("button", { type: "submit", className: "primary" }, "Enter"));
  onSubmit(form, () => enter(display.value));

  return {
    async mime(code: unknown): Promise<void> {
      show("");
      for (const digit of `${code}`.replace(/\D/g, "").slice(0, 4)) {
        press(digit);
        keys.get(digit)?.classList.add("pressed");
        await beat(130);
        keys.get(digit)?.classList.remove("pressed");
      }
    },
    reset(accepted): void {
      acceptedCode = accepted;
      show(accepted ?? "");
    },
  };
}
