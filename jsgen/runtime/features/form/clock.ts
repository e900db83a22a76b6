// A form's dates and times have no offset, and those of a tool's input have one. webmcp/internal/form has the same rules.

const day = 86_400_000;

/** Completes the value of a datetime-local, date or time control for a field's format. Other text stays as it is. */
export function withOffset(format: string | undefined, text: string, zone: string): string {
  const [, date, clock = "00:00", seconds = ":00"] =
    /^(\d{4}-\d\d-\d\d)?(?:(?:^|T)(\d\d:\d\d)(:\d\d(?:\.\d+)?)?)?$/.exec(text) ?? [];
  if (format === "time" && /^\d\d:\d\d(:[\d.]+)?$/.test(text)) return clock + seconds + offsetAt(Date.now(), zone);
  // With spaces, a span of hours cannot be repaired into a time with an offset.
  if (format === "time") return text.replace(/^(\d\d:\d\d)-(\d\d:\d\d)$/, "$1 - $2");
  const local = `${date}T${clock}${seconds}`;
  const asIfUTC = Date.parse(`${local}Z`);
  if (format !== "date-time" || Number.isNaN(asIfUTC)) return text;
  const offsets = [offsetAt(asIfUTC - day, zone), offsetAt(asIfUTC + day, zone)];
  const offset = offsets.find((each) => offsetAt(Date.parse(local + each), zone) === each);
  // A time that the clocks skip is moved on by as much as they are.
  return offset ? local + offset : wallClock(Date.parse(local + offsets[0]), zone) + offsets[1];
}

/** Returns the moment that a date-time or a time stands for, or NaN if it has no offset or is finer than a control. */
export function instantOf(text: string): number {
  if (!/:\d\d(\.\d{1,3}0*)?(Z|[-+]\d\d:\d\d)$/i.test(text)) return Number.NaN;
  // The times of two offsets may fall on different days.
  return /^\d\d:/.test(text) ? Date.parse(`2000-01-01T${text}`) % day : Date.parse(text);
}

/** Writes a moment as a control of that type takes it. Any other text stays as it is. */
export function withoutOffset(type: string, text: string, zone: string): string {
  const instant = instantOf(text);
  if (Number.isNaN(instant)) return text;
  if (type === "time") return wallClock(instant, zone, Date.now()).replace(/^.*T(.*?)(:00)?$/, "$1");
  if (type === "date") return wallClock(instant, zone).slice(0, "2000-01-01".length);
  return type === "datetime-local" ? wallClock(instant, zone) : text;
}

function wallClock(instant: number, zone: string, offsetAsOf = instant): string {
  const shift = Date.parse(`1970-01-01T00:00${offsetAt(offsetAsOf, zone)}`);
  return new Date(instant - shift).toISOString().replace(/(\.000)?Z$/, "");
}

function offsetAt(instant: number, timeZone: string): string {
  const written = new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" }).format(instant);
  return /GMT(?!\+00:00)([-+]\d\d:\d\d)/.exec(written)?.[1] ?? "Z";
}
