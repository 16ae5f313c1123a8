import fc from "fast-check";
import { expect, test } from "vitest";
import { getLineText, measureLine, toSpan } from "../../../src/model/line.ts";
import { splitGraphemes } from "../../../src/model/width.ts";
import { wrap } from "../../../src/view/transcript/wrap.ts";
import { generateStyledLines } from "../../support/painted.ts";

test.each([
  { text: "", width: 5, rows: [""] },
  { text: "one two  three", width: 7, rows: ["one two", "three"] },
  { text: "abcdefg", width: 3, rows: ["abc", "def", "g"] },
  { text: "認証です", width: 5, rows: ["認証", "です"] },
  { text: "認証です。次", width: 8, rows: ["認証で", "す。次"] },
  { text: "a認", width: 1, rows: ["a", "…"] },
])("$text in $width cells", ({ text, width, rows }) => {
  expect(wrap([toSpan(text)], width).map(getLineText)).toEqual(rows);
});

test("rows fit, and hold every character whole and in its style", () => {
  const characters = (line) =>
    line.flatMap(({ text, style }) => splitGraphemes(text).flatMap((each) => (each === " " ? [] : [[each, style]])));
  const lines = generateStyledLines(["a", "word", " ", "認", "。", "e\u0301", "👩‍💻", "🇯🇵", "का"]);
  const property = fc.property(lines, fc.integer({ min: 2, max: 12 }), (line, width) => {
    const rows = wrap(line, width);
    expect(Math.max(...rows.map(measureLine))).toBeLessThanOrEqual(width);
    expect(characters(rows.flat())).toEqual(characters(line));
  });
  fc.assert(property, { seed: 7, numRuns: 500 });
});
