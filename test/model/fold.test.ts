import fc from "fast-check";
import { expect, test } from "vitest";
import { containsNormalized, locate, normalize } from "../../src/model/normalize.ts";

const RUNS = { seed: 7, numRuns: 500 };

test.each([
  ["CAFÉ cafe\u0301", "cafe cafe"],
  ["Straße ẞ", "strasse ss"],
  ["ΟΔΟΣ οδός", "οδοσ οδοσ"],
  ["İı", "ii"],
  ["ＡＢ１ｱ", "ab1ア"],
  ["ﬁ™", "fitm"],
  ["a \t\r\n\u00a0\u3000b", "a b"],
])("%j folds to %j", (text, folded) => {
  expect(normalize(text)).toBe(folded);
});

test.each([
  ["が", "か", false],
  ["ｶﾞ", "ガ", true],
  ["한", "하", false],
  ["하나", "하", true],
  ["a", "", false],
])("%s holds %j: %s", (text, needle, holds) => {
  expect(containsNormalized(text, needle)).toBe(holds);
});

test.each([
  { text: "🚀 Cafe\u0301!", needles: ["café"], found: ["Cafe\u0301"] },
  { text: "a  \n b", needles: ["a b"], found: ["a  \n b"] },
  { text: "Maße", needles: ["mas"], found: ["Maß"] },
  { text: "abcd ab", needles: ["bc", "ab"], found: ["abc", "ab"] },
  { text: "\ud800 a a a", needles: ["a"], limit: 2, found: ["a", "a"] },
])("$needles in $text", ({ text, needles, limit, found }) => {
  expect(locate(text, needles, limit).map((range) => text.slice(...range))).toEqual(found);
});

test("folding twice changes nothing, for every code point of the first two planes", () => {
  const points = Array.from({ length: 0x20000 }, (_, point) => String.fromCodePoint(point));
  const folded = points.map(normalize);
  expect(points.filter((_, at) => normalize(folded[at]) !== folded[at])).toEqual([]);
});

test("a part of a text is located in it, and each stretch found holds the needle", () => {
  const text = fc.string({ unit: fc.constantFrom(..."aAßé\u0301ﬁΣς認🚀 \n\u3000") });
  const property = fc.property(text, text, text, (before, part, after) => {
    fc.pre(normalize(part) !== "");
    const whole = before + part + after;
    const ranges = locate(whole, [part]);
    expect(ranges).not.toEqual([]);
    for (const range of ranges) expect(normalize(whole.slice(...range))).toContain(normalize(part));
  });
  fc.assert(property, RUNS);
});

test("a text that grows elevenfold is folded whole", () => {
  expect(normalize(`${"ﷺ".repeat(50_000)}END`)).toBe(`${normalize("ﷺ").repeat(50_000)}end`);
});
