/** A time range that includes `start` and excludes `end`. For a single moment, the two are equal. */
export type Period = Readonly<{ start: number; end: number }>;

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
export const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

const UNITS: Readonly<Record<string, number>> = {
  s: 1000,
  min: MINUTE,
  h: HOUR,
  d: DAY,
  w: 7 * DAY,
  m: 30 * DAY,
  y: 365 * DAY,
};
const DATE =
  /^(\d{4})[-/.](\d{1,2})[-/.](\d{1,2})(?:(?:t|\s+)(\d{1,2}):(\d{2})(?::(\d{2})(?:\.\d+)?)?\s*(z|[+-][01]\d:?[0-5]\d)?)?$/;

/** The local day that contains `at`, moved by `shift` days. */
export function getDayPeriod(at: number, shift = 0): Period {
  const date = new Date(at);
  const getMidnight = (days: number) => new Date(date.getFullYear(), date.getMonth(), date.getDate() + days).getTime();
  return { start: getMidnight(shift), end: getMidnight(shift + 1) };
}

function parseZoneOffset(zone: string): number {
  if (zone === "z") return 0;
  return (zone.startsWith("-") ? -1 : 1) * (Number(zone.slice(1, 3)) * 60 + Number(zone.slice(-2))) * 60_000;
}

function parseDate(spec: string): Period | null {
  const match = DATE.exec(spec);
  if (!match) return null;
  const [year = 0, month = 0, day = 0, hour = 0, minute = 0, second = 0] = match.slice(1, 7).map((n) => Number(n ?? 0));
  const noon = new Date(year, month - 1, day, 12);
  if (noon.getMonth() !== month - 1 || hour > 23 || minute > 59 || second > 59) return null;
  if (match[4] === undefined) return getDayPeriod(noon.getTime());
  const start = match[7]
    ? Date.UTC(year, month - 1, day, hour, minute, second) - parseZoneOffset(match[7])
    : new Date(year, month - 1, day, hour, minute, second).getTime();
  return { start, end: start + (match[6] === undefined ? 60_000 : 1000) };
}

/** Reads `90s`, `30min`, `12h`, `3d`, `1w`, `2m` (months), `1y`, `today`, `yesterday`, a date, or a date and time; in local time. */
export function parseTimeSpec(text: string, now: number): Period | null {
  const spec = text.trim().toLowerCase();
  if (spec === "today") return getDayPeriod(now);
  if (spec === "yesterday") return getDayPeriod(now, -1);
  const [, count, unit = ""] = /^(\d{1,6})\s*(min|[a-z])$/.exec(spec) ?? [];
  const length = UNITS[unit];
  if (length === undefined) return parseDate(spec);
  const at = now - Number(count) * length;
  return { start: at, end: at };
}

const padTwoDigits = (number: number) => String(number).padStart(2, "0");

export function formatLocalTime(date: Date): string {
  const day = `${date.getFullYear()}-${padTwoDigits(date.getMonth() + 1)}-${padTwoDigits(date.getDate())}`;
  return `${day} ${padTwoDigits(date.getHours())}:${padTwoDigits(date.getMinutes())}`;
}

/** The local day, as `2026-05-31`. */
export function toDayKey(at: number): string {
  return formatLocalTime(new Date(at)).slice(0, 10);
}

/** A time as rows and documents hold it. */
export function toDate(at: number | null | undefined): Date | null {
  return typeof at === "number" ? new Date(at) : null;
}
