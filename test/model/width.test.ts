import fc from "fast-check";
import { expect, test } from "vitest";
import { measureText, splitGraphemes, takeWidth } from "../../src/model/width.ts";

const WIDTHS = [
  ["a", 1],
  ["─", 1],
  ["認", 2],
  ["ｶﾞ", 2],
  ["か\u3099", 2],
  ["e\u0301", 1],
  ["\u1112\u1161\u11ab", 2],
  ["\u200b", 0],
  ["❤", 1],
  ["❤️", 2],
  ["1️⃣", 2],
  ["☝🏽", 2],
  ["👩‍💻", 2],
  ["🇯🇵", 2],
  ["का", 2],
  ["กำ", 2],
  ["ก่", 1],
];
const CHARACTERS = WIDTHS.map(([text]) => text);
const characters = (options) => fc.array(fc.constantFrom(...CHARACTERS), options);

test.each(WIDTHS)("%s takes %i cells, beside an accent too", (text, width) => {
  expect(measureText(text)).toBe(width);
  expect(measureText(`${text} e\u0301`)).toBe(width + 2);
});

test("long text is split as the segmenter splits it whole", () => {
  const property = fc.property(characters({ minLength: 300, maxLength: 600 }), (parts) => {
    const text = parts.join("");
    expect(splitGraphemes(text)).toEqual(Array.from(new Intl.Segmenter().segment(text), (part) => part.segment));
  });
  fc.assert(property, { seed: 7, numRuns: 30 });
});

test("takeWidth gives the most whole characters that fit", () => {
  const property = fc.property(characters(), fc.integer({ min: 1, max: 12 }), (parts, width) => {
    const all = splitGraphemes(parts.join(""));
    const starts = ["", ...all.map((_, at) => all.slice(0, at + 1).join(""))];
    expect(takeWidth(parts.join(""), width)).toBe(starts.findLast((start) => measureText(start) <= width));
  });
  fc.assert(property, { seed: 7, numRuns: 300 });
});

test("a huge text with accents is measured", () => {
  expect(measureText("e\u0301".repeat(200_000))).toBe(200_000);
});
