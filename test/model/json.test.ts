import { expect, test } from "vitest";
import { asList, asNumber, asRecord, asRecords, asText, asTexts, asTime, parseJson } from "../../src/model/json.ts";

const MIXED = [null, 1, "a", [2], { b: 3 }, Number.NaN];

test("each function keeps only its own shape", () => {
  expect(MIXED.map(asRecord)).toEqual([{}, {}, {}, {}, { b: 3 }, {}]);
  expect(MIXED.map(asList)).toEqual([[], [], [], [2], [], []]);
  expect(MIXED.flatMap((value) => asText(value) ?? asNumber(value) ?? [])).toEqual([1, "a"]);
  expect(asRecords(MIXED)).toEqual([{ b: 3 }]);
  expect(asTexts(MIXED)).toEqual(["a"]);
});

test("broken JSON is undefined, and null stays null", () => {
  expect(['{"a":', "", "null", "[1]\r"].map(parseJson)).toEqual([undefined, undefined, null, [1]]);
});

test.each([
  "2023-11-14T22:13:20Z",
  "2023-11-14T23:13:20.000123+01:00",
  "2023-11-14 22:13:20",
  "Tue, 14 Nov 2023 22:13:20 GMT",
  1_700_000_000,
  1_700_000_000_000,
  "1700000000",
  "1700000000000",
])("%j is a time", (value) => {
  expect(asTime(value)).toBe(1_700_000_000_000);
});

test.each(["soon", "step 1", "build 2024", "", 0, -1, 1e30, Number.NaN, null, {}])("%j is no time", (value) => {
  expect(asTime(value)).toBeNull();
});
