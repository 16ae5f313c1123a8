import { afterEach, expect, test, vi } from "vitest";
import { parseTimeSpec } from "../../src/model/time-spec.ts";

const NOW = Date.parse("2026-03-10T15:30Z");
const period = (start, end = start) => ({ start: Date.parse(start), end: Date.parse(end) });

afterEach(() => vi.unstubAllEnvs());

test.each(
  [
    ["90s", "2026-03-10T15:28:30Z"],
    ["30 Min", "2026-03-10T15:00Z"],
    ["12h", "2026-03-10T03:30Z"],
    [" 3 D ", "2026-03-07T15:30Z"],
    ["1w", "2026-03-03T15:30Z"],
    ["2m", "2026-01-09T15:30Z"],
    ["1y", "2025-03-10T15:30Z"],
    ["Today", "2026-03-10", "2026-03-11"],
    ["yesterday", "2026-03-09", "2026-03-10"],
    ["2024/2/29", "2024-02-29", "2024-03-01"],
    ["2026-01-02 9:05", "2026-01-02T09:05Z", "2026-01-02T09:06Z"],
    ["2026-01-02T09:05:07.123Z", "2026-01-02T09:05:07Z", "2026-01-02T09:05:08Z"],
    ["2026-01-02T09:05-0330", "2026-01-02T12:35Z", "2026-01-02T12:36Z"],
  ].map(([text, start, end]) => ({ text, start, end })),
)("$text", ({ text, start, end }) => {
  expect(parseTimeSpec(text, NOW)).toEqual(period(start, end));
});

test.each(["", "3", "3x", "-1d", "soon", "2026-02-29", "2026-13-01", "2026-01-02 24:00", "2026-01-02T09:05+99:99"])(
  "%j is no time",
  (text) => expect(parseTimeSpec(text, NOW)).toBeNull(),
);

test("a day is local, and short when the clocks go forward", () => {
  vi.stubEnv("TZ", "America/New_York");
  expect(parseTimeSpec("2026-03-08", NOW)).toEqual(period("2026-03-08T05:00Z", "2026-03-09T04:00Z"));
});
