import fc from "fast-check";
import { expect, test } from "vitest";
import { fold } from "../../../src/model/normalize.ts";
import { matching, queryOf, rangesIn } from "../../../src/view/picker/fuzzy.ts";

const ROWS = [
  ["w-e-b", "Café"],
  ["my-webapp", "認証の修正"],
  ["web", "notes"],
];
const find = (rows, typed) =>
  matching(
    rows.map((cells) => cells.map(fold)),
    queryOf(typed),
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
      const [none, ranges] = rangesIn(["-", cell], queryOf(typed));
      expect(none).toEqual([]);
      expect(fold(ranges.map((range) => cell.slice(...range)).join(""))).toContain(fold(typed));
    }),
    { seed: 1 },
  );
});
