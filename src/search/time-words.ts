/** Parses time expressions such as "last week" or "in March". */
import { casual } from "chrono-node/en";
import type { Session } from "../model/session.ts";
import { DAY, getDayPeriod, type Period } from "../model/time-spec.ts";

export type TimeWords = Period & Readonly<{ text: string }>;

const MONTH =
  "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?";
const WEEKDAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)day";
const UNIT = "(?:minute|hour|day|week|month|year)s?";
const AMOUNT = String.raw`(?:\d{1,3}|(?:a )?(?:few|couple(?: of)?)|an?|several|one|two|three|four|five|six|seven|eight|nine|ten)`;
const [DAY_NUMBER, YEAR] = [String.raw`\d\d?(?:st|nd|rd|th)?`, String.raw`(?:,? 20\d\d)`];

/**
 * The phrases that are passed to the date parser. On its own it would also accept "may", "second", "now" and "10:30",
 * which people type as search words.
 */
const TIME_PHRASE = new RegExp(
  String.raw`(?<!\S)(?:${[
    "(?:the )?day before yesterday|yesterday(?: morning| afternoon| evening)?|today|tonight",
    `${AMOUNT} ${UNIT} ago`,
    `(?:last|past|this) (?:(?:${AMOUNT} )?${UNIT}|weekend|night|morning|afternoon|evening|${WEEKDAY}|${MONTH})`,
    `${DAY_NUMBER} (?:of )?(?:${MONTH})${YEAR}?|(?:${MONTH}) ${DAY_NUMBER}${YEAR}?|(?:${MONTH})${YEAR}`,
    `(?:in|during|from|of|early|late) (?:${MONTH})(?!,? \\d)|(?:in|during) 20\\d\\d|(?<=\\bon |^)${WEEKDAY}|${WEEKDAY}(?=\\W*$)`,
  ].join("|")})(?=[?!.,;]*(?:\s|$))`,
);

/** The whole calendar month, or year, that holds a date. */
function expandToMonths(date: Date, months: 1 | 12): Period {
  const first = months === 1 ? date.getMonth() : 0;
  const [start = 0, end = 0] = [first, first + months].map((month) => new Date(date.getFullYear(), month).getTime());
  return { start, end };
}

/** Rewords the few forms that the parser does not know, or reads as a range that starts on a Sunday. */
function reword(text: string): string {
  return text
    .replace(/^(?:in|during) (20\d\d)$/, "june $1")
    .replace(new RegExp(`^(?:during|from|of|early|late|last|this) (${MONTH})$`), "in $1")
    .replace(/^(?:this week|(?:last|past|this) (?:hour|minute))$/, "today");
}

function parsePeriod(text: string, now: number): Period | null {
  const [result] = casual.parse(reword(text), new Date(now));
  if (!result) return null;
  const date = result.start.date();
  const isRelative = /\b(?:ago|last|past|this)\b/.test(text) && new RegExp(String.raw`\b${UNIT}\b`).test(text);
  // The parser takes the nearest such day, but history lies in the past.
  if (!isRelative && date.getTime() >= getDayPeriod(now).end) {
    if (!result.start.isCertain("month")) date.setDate(date.getDate() - 7);
    else if (!result.start.isCertain("year")) date.setFullYear(date.getFullYear() - 1);
  }
  const at = date.getTime();
  if (/^past|^last \S+ \S/.test(text)) return { start: getDayPeriod(at).start, end: now };
  if (/year|^(?:in|during) \d/.test(text)) return expandToMonths(date, 12);
  if (text.includes("month") || (result.start.isCertain("month") && !result.start.isCertain("day")))
    return expandToMonths(date, 1);
  if (!text.includes("week")) return getDayPeriod(at);
  const sinceMonday = (date.getDay() + 6) % 7;
  return {
    start: getDayPeriod(at, text.includes("weekend") ? 5 - sinceMonday : -sinceMonday).start,
    end: getDayPeriod(at, 6 - sinceMonday).end,
  };
}

/** A month or date without a year is in the latest year that has a session then. */
function pickYear(period: Period, sessions: readonly Session[]): Period {
  const oldest = sessions.at(-1)?.createdAt ?? period.start;
  for (let years = 0; years < 20; years++) {
    const [start = 0, end = 0] = [period.start, period.end].map((at) =>
      new Date(at).setFullYear(new Date(at).getFullYear() - years),
    );
    if (end + FADE.after < oldest) break;
    if (sessions.some((session) => measureTimeFit(session, { start, end }) > 0)) return { start, end };
  }
  return period;
}

/** `sessions` are newest first. They are asked for only if the text names a time. */
export function findTimeWords(
  text: string,
  now: number,
  listSessions: () => readonly Session[] = () => [],
): TimeWords | null {
  // Compiling the pattern takes milliseconds, which the browser's first list would wait for.
  if (text === "") return null;
  const match = TIME_PHRASE.exec(text.replace(/[A-Z]/g, (letter) => letter.toLowerCase()));
  const period = match && parsePeriod(match[0], now);
  if (!period) return null;
  const lacksYear = new RegExp(`\\b(?:${MONTH})\\b`).test(match[0]) && !/\d{4}/.test(match[0]);
  const typed = text.slice(match.index, match.index + match[0].length);
  return { ...(lacksYear ? pickYear(period, listSessions()) : period), text: typed };
}

/** People misremember dates, and a session may also describe what happened some days earlier. */
const FADE = { before: 4 * DAY, after: 7 * DAY };

/** 1 for a session that was active in the period, falling to 0 with its distance from it. */
export function measureTimeFit({ createdAt, modifiedAt }: Session, { start, end }: Period): number {
  if (modifiedAt >= start && createdAt < end) return 1;
  const distance = modifiedAt < start ? (start - modifiedAt) / FADE.before : (createdAt - end) / FADE.after;
  return 0.45 * Math.max(0, 1 - distance);
}
