/** Recognises the errors with which agents say that a plan's quota or its credit is used up. */
import { attempt } from "../model/attempt.ts";
import { FIVE_HOURS_IN_MINUTES, WEEK_IN_MINUTES } from "../model/limits.ts";
import { DAY, HOUR, MINUTE, MONTHS } from "../model/time-spec.ts";

/** `minutes` is the length of the window that is full. Each is null if the message does not say. */
export type QuotaMessage = Readonly<{ resetsAt: number | null; minutes: number | null }>;

const MAX_LENGTH = 1000;

/** A limit on requests per minute, on the context's size or on a faster tier does not stop the work, and is left out. */
const OUT_OF_QUOTA = new RegExp(
  [
    /you(?:['’]ve| have)? (?:hit|reached) your (?!fast |rate |context )[\w'’. -]{0,40}?(?:limit|spend cap)/,
    /(?<!context |rate )\b(?:usage|session|weekly|5-hour|opus|sonnet) limit (?:has been )?reached/,
    /\bout of (?:extra usage|usage|credits)\b|credit balance is too low|insufficient[ _](?:quota|credits)/,
    /quota exceeded\. check your plan|exceeded your current quota|exhausted your (?:daily quota|capacity)/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "i",
);

/** As in "Claude AI usage limit reached|1749924000". */
const EPOCH = /\|(\d{10})\b/;
/** As in "try again in 2 days 17 hours" and "will reset after 3h19m30s". */
const DELAY = /(?:again in|resets? (?:in|after)) ~?((?:[\d.]+ ?[dhms][a-z]*,? ?)+)/i;
/** As in "resets 7:20pm (Europe/Brussels)", "resets Sep 15 at 7pm" and "try again at Oct 9th, 2026 1:08 AM". */
const CLOCK =
  /(?:again at|resets?(?: at)?) (?:([a-z]{3}) (\d\d?)(?:st|nd|rd|th)?,? (?:(\d{4}),? )?(?:at )?)?(\d\d?)(?::(\d\d))?\s?([ap])m(?: \(([\w/+-]+)\))?/i;
const UNITS: Readonly<Record<string, number>> = { d: DAY, h: HOUR, m: MINUTE, s: 1000, ms: 1 };

/** Returns how far a zone's clocks are ahead of UTC at a time. A missing or unknown zone is taken as this machine's. */
function findZoneOffset(timeZone: string | undefined, at: number): number {
  const name = timeZone && attempt(() => new Date(at).toLocaleString("en", { timeZone, timeZoneName: "longOffset" }));
  if (!name) return -new Date(at).getTimezoneOffset() * MINUTE;
  const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(name) ?? [];
  return (sign === "-" ? -1 : 1) * (Number(hours) * HOUR + Number(minutes) * MINUTE);
}

/** A time without a date, or a date without a year, is the next such one. */
function parseClock([, monthName, day, year, hour, minute = "0", half, zone]: RegExpExecArray, at: number) {
  const month = MONTHS.findIndex((name) => name.toLowerCase() === monthName?.toLowerCase());
  if ((monthName && month < 0) || Number(hour) > 12 || Number(minute) > 59) return null;
  const time = ((Number(hour) % 12) + (half?.toLowerCase() === "p" ? 12 : 0)) * HOUR + Number(minute) * MINUTE;
  const today = new Date(at + findZoneOffset(zone, at));
  const candidates = [0, 1].map((next) => {
    const date = monthName
      ? Date.UTC(year ? Number(year) : today.getUTCFullYear() + next, month, Number(day))
      : Date.UTC(today.getUTCFullYear(), today.getUTCMonth(), today.getUTCDate() + next);
    return date + time - findZoneOffset(zone, date + time - findZoneOffset(zone, date + time));
  });
  // The message leaves out the seconds, so it can name the minute that has just begun.
  return candidates.find((candidate) => candidate > at - MINUTE) ?? null;
}

function parseResetTime(text: string, at: number): number | null {
  const [epoch, delay, clock] = [EPOCH.exec(text)?.[1], DELAY.exec(text)?.[1], CLOCK.exec(text)];
  if (epoch) return Number(epoch) * 1000;
  if (!delay) return clock && parseClock(clock, at);
  const parts = [...delay.toLowerCase().matchAll(/([\d.]+) ?(ms|[dhms])/g)];
  const wait = parts.reduce((sum, [, count, unit = ""]) => sum + Number(count) * (UNITS[unit] ?? 0), 0);
  return wait < 366 * DAY ? at + Math.round(wait) : null;
}

export const isQuotaMessage = (text: string) => OUT_OF_QUOTA.test(text.slice(0, MAX_LENGTH));

/** Returns null for any other error. `at` is when the message was written. */
export function parseQuotaMessage(message: string, at: number | null): QuotaMessage | null {
  if (!isQuotaMessage(message)) return null;
  const text = message.slice(0, MAX_LENGTH);
  // "Opus weekly limit" is one model's window, not the plan's.
  const window = /(?:^|your )(session|5-hour|weekly) limit/i.exec(text)?.[1]?.toLowerCase();
  const minutes = window ? (window === "weekly" ? WEEK_IN_MINUTES : FIVE_HOURS_IN_MINUTES) : null;
  return { resetsAt: at === null ? null : parseResetTime(text, at), minutes };
}
