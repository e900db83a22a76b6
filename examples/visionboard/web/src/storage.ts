// Stores each form's draft in localStorage. Tabs share that, so one never writes over a draft that another has changed.

const prefix = `draft ${document.body.dataset.account} `;

/** Where a form's draft is stored. */
interface Slot {
  /** Identifies the form, and is the same in every tab. */
  name: string;
  /** The key in localStorage: the name, with a random suffix if another tab's draft has the name itself. */
  key: string;
  /** What this tab last read or wrote under the key. */
  text: string | null;
}

const slots = new WeakMap<HTMLFormElement, Slot>();

/** Returns the keys of the account's drafts. Each has a path, a form's ID and its dialog's, and maybe a number. */
export function draftKeys(path = ""): string[] {
  return Object.keys(localStorage).filter((key) => key.startsWith(prefix + path));
}

function slotOf(form: HTMLFormElement): Slot {
  const name = `${prefix}${location.pathname} ${form.id} ${form.closest("dialog")?.id ?? ""}`;
  const slot = slots.get(form) ?? { name, key: name, text: null };
  slots.set(form, slot);
  return slot;
}

/** Returns this tab's own draft. A tab that has never had one takes up any that another has left. */
export function load(form: HTMLFormElement): string | null {
  const slot = slotOf(form);
  const left = draftKeys().find((key) => key.split("#")[0] === slot.name);
  slot.key = sessionStorage.getItem(slot.name) ?? left ?? slot.name;
  slot.text = localStorage.getItem(slot.key);
  return slot.text;
}

/** Reports whether another tab has written over the draft that this form shows. */
export function isReplaced(form: HTMLFormElement): boolean {
  const slot = slots.get(form);
  return !!slot?.text && (localStorage.getItem(slot.key) ?? slot.text) !== slot.text;
}

export function store(form: HTMLFormElement, text: string | null): void {
  const slot = slotOf(form);
  const stored = localStorage.getItem(slot.key);
  if (stored !== null && stored !== slot.text) slot.key = `${slot.name}#${Math.random()}`;
  if (text === null) localStorage.removeItem(slot.key);
  else localStorage.setItem(slot.key, text);
  // Once this tab is done with its draft, the key is free for another tab's, which this one must not take up.
  sessionStorage.setItem(slot.name, text === null ? `${slot.name}#${Math.random()}` : slot.key);
  slot.text = text;
}
