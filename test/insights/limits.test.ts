import fc from "fast-check";
import { expect, test } from "vitest";
import { formatResetTime } from "../../src/insights/limits.ts";
import { parseQuotaMessage } from "../../src/insights/quota-message.ts";
import { findUsageWindows } from "../../src/insights/usage/windows.ts";
import { HOUR, MINUTE } from "../../src/model/time-spec.ts";

const AT = Date.parse("2026-07-22T13:51:09Z");
const SEEDED = { seed: 1, numRuns: 300 };
const local = (...parts) => new Date(...parts).toISOString();

test.each([
  ["You've hit your session limit · resets 7:20pm (Europe/Brussels)", "2026-07-22T17:20Z", 300],
  ["You've hit your session limit - resets 4:20am (Asia/Kolkata)", "2026-07-22T22:50Z", 300],
  ["You've hit your limit · resets 12am (America/Anchorage)", "2026-07-23T08:00Z", null],
  ["You've hit your limit · resets 1:51pm (UTC)", "2026-07-22T13:51Z", null],
  ["You've hit your weekly limit · resets Aug 3, 7am (Europe/Zurich)", "2026-08-03T05:00Z", 10080],
  ["You've hit your weekly limit · resets Jan 2 at 7pm (Europe/Zurich)", "2027-01-02T18:00Z", 10080],
  ["5-hour limit reached ∙ resets 3pm (UTC)", "2026-07-22T15:00Z", 300],
  ["Opus weekly limit reached ∙ resets Jul 25, 12pm (UTC)", "2026-07-25T12:00Z", null],
  ["You're out of extra usage · resets 9pm (UTC)", "2026-07-22T21:00Z", null],
  ["Claude AI usage limit reached|1784736000", "2026-07-22T16:00Z", null],
  ["You've hit your monthly spend limit · raise it at claude.ai/settings/usage", null, null],
  ["Credit balance is too low", null, null],
  ["You’ve hit your usage limit. Try again at Oct 9th, 2026 1:08 AM.", local(2026, 9, 9, 1, 8), null],
  ["You've hit your usage limit. Upgrade or try again in 2 days 17 hours 14 minutes.", "2026-07-25T07:05:09Z", null],
  ["You've hit your usage limit. Try again later.", null, null],
  ["Quota exceeded. Check your plan and billing details.", null, null],
  ["Your workspace is out of credits. Add credits to continue.", null, null],
  [
    "You have exhausted your capacity on this model. Your quota will reset after 3h19m30s.",
    "2026-07-22T17:10:39Z",
    null,
  ],
  ["You have hit your ChatGPT usage limit (plus plan). Try again in ~21 min.", "2026-07-22T14:12:09Z", null],
])("%s", (text, until, minutes) => {
  expect(parseQuotaMessage(text, AT)).toEqual({ resetsAt: until && Date.parse(until), minutes });
});

test.each([
  "API Error: 529 Overloaded",
  "Rate limit reached for gpt-5 on tokens per min. Please try again in 1.2s.",
  "API Error: Server is temporarily limiting requests (not your usage limit)",
  "You've hit your fast limit · resets in 2h 13m",
  "Context limit reached",
])("is not about the quota: %s", (text) => {
  expect(parseQuotaMessage(text, AT)).toBeNull();
});

test("whatever follows, a reset time is a whole number that is not in the past, or null", () => {
  const word = fc.constantFrom(
    ..."resets ;again in ;again at ;Feb 31, ;Foo 1, ;0001 ;13pm;9:99am;7pm; (Mars/Base);1.2.3h;99999999999d;5m".split(
      ";",
    ),
  );
  const check = (words) => {
    const { resetsAt } = parseQuotaMessage(`You've hit your limit ${words.join("")}`, AT);
    expect(resetsAt === null || (Number.isSafeInteger(resetsAt) && resetsAt > AT - MINUTE)).toBe(true);
  };
  fc.assert(fc.property(fc.array(word), check), SEEDED);
});

test("a reset time names its day only if that is not today", () => {
  const at = (day) => new Date(2026, 6, day, 14, 20).getTime();
  expect([22, 23, 29].map((day) => formatResetTime(at(day), at(22) - HOUR))).toEqual([
    "14:20",
    "Thu 14:20",
    "29 Jul 14:20",
  ]);
});

test.each([
  [
    "start at the hour of the first response",
    [10.5, 14.9, 15.25, 30],
    [],
    [
      [10, 15],
      [15, 20],
      [30, 35],
    ],
  ],
  [
    "follow a recorded reset",
    [9.5, 14.2, 14.75],
    [[14.5, 91]],
    [
      [9.5, 14.5],
      [14.5, 19.5],
    ],
  ],
  [
    "end where a recorded one starts",
    [8, 11],
    [[15.5, 3]],
    [
      [8, 10.5],
      [10.5, 15.5],
    ],
  ],
  [
    "take resets seconds apart as one",
    [10, 14],
    [
      [14.99, 1],
      [15, 9],
    ],
    [[10, 15]],
  ],
  [
    "drop an empty window whose end moved",
    [10, 12],
    [
      [14, 0],
      [15, 9],
    ],
    [[10, 15]],
  ],
])("windows %s", (_, times, ends, expected) => {
  const windows = findUsageWindows(
    times.map((at) => at * HOUR),
    ends.map(([at, used]) => [at * HOUR, used]),
  );
  expect(windows.map(({ start, end }) => [start / HOUR, end / HOUR])).toEqual(expected);
});

test("every response is in exactly one window", () => {
  const time = fc.integer({ min: 600, max: 2400 }).map((minutes) => minutes * MINUTE);
  const check = (times, ends) => {
    const windows = findUsageWindows(
      times,
      ends.toSorted((a, b) => a[0] - b[0]),
    );
    for (const at of times) expect(windows.filter(({ start, end }) => start <= at && at < end)).toHaveLength(1);
  };
  fc.assert(
    fc.property(
      fc.array(time, { maxLength: 60, size: "max" }),
      fc.array(fc.tuple(time, fc.constantFrom(0, 50))),
      check,
    ),
    SEEDED,
  );
});
