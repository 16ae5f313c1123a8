import { expect, test } from "vitest";
import { computePace } from "../../src/features/usage/pace.ts";
import { findStreaks } from "../../src/insights/usage/calendar.ts";

test("a streak crosses a leap day, and is current until a whole day is missed", () => {
  const days = ["2024-03-01", "2024-02-28", "2024-02-29", "2024-03-09", "2024-03-10", "2024-03-10"];
  expect(findStreaks(days, "2024-03-11")).toEqual({
    longest: { days: 3, first_day: "2024-02-28", last_day: "2024-03-01" },
    current: { days: 2, first_day: "2024-03-09", last_day: "2024-03-10" },
  });
  expect(findStreaks(days, "2024-03-12").current).toBeNull();
});

const june = (day) => new Date(2025, 5, day).getTime();
const spent = (day, costUsd) => ({
  at: june(day),
  costUsd,
  responses: 1,
  session: { key: "a" },
  model: "m",
  unpricedFees: [],
  estimatedFrom: null,
});
const paceIn = (records, now) =>
  computePace({ start: june(1), end: june(31) }, now, ({ start, end }) =>
    records.filter(({ at }) => at >= start && at < end),
  );

test("an unfinished period is held against as many days as have passed, and projected", () => {
  const pace = paceIn([spent(-10, 100), spent(-9, 8), spent(2, 10)], june(11) - 1);
  expect(pace).toMatchObject({ previous: { first_day: "2025-05-22" }, change: 0.25, projected_cost_usd: 30 });
});

test("lower bounds are not compared, and a period to come has no pace", () => {
  expect(paceIn([spent(-9, 8), spent(2, 10), spent(3, null)], june(11) - 1)?.change).toBeNull();
  expect(paceIn([spent(-9, 8)], june(-1))).toBeNull();
});
