import fc from "fast-check";
import { expect, test } from "vitest";
import { normalize } from "../../../src/model/normalize.ts";
import { filterRows, findCellRanges, parseFuzzyQuery } from "../../../src/view/picker/fuzzy.ts";

const ROWS = [
  ["w-e-b", "Café"],
  ["my-webapp", "認証の修正"],
  ["web", "notes"],
];
const find = (rows, typed) =>
  filterRows(
    rows.map((cells) => cells.map(normalize)),
    parseFuzzyQuery(typed),
  );

test.each([
  ["", [0, 1, 2]],
  ["web", [1, 2, 0]],
  ["WEB !app", [2, 0]],
  ["cafe", [0]],
  ["認修 my", [1]],
  ["webnotes", []],
])("'%s' finds %j", (typed, found) => {
  expect(find(ROWS, typed)).toEqual(found);
});

test("letters taken in order from a cell find its row, and are marked there", () => {
  const letters = fc.array(fc.tuple(fc.constantFrom(..."abÉ認😀"), fc.boolean()), { maxLength: 12 });
  fc.assert(
    fc.property(letters, (picks) => {
      const cell = picks.map(([letter]) => letter).join("");
      const typed = picks.map(([letter, taken]) => (taken ? letter : "")).join("");
      expect(find([["-", cell]], typed)).toEqual([0]);
      const [none, ranges] = findCellRanges(["-", cell], parseFuzzyQuery(typed));
      expect(none).toEqual([]);
      expect(normalize(ranges.map((range) => cell.slice(...range)).join(""))).toContain(normalize(typed));
    }),
    { seed: 1 },
  );
});
