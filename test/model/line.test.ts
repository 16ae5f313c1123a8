import fc from "fast-check";
import { expect, test } from "vitest";
import { fit, getLineText, justifyLine, mark, measureLine, paint, toSpan, truncate } from "../../src/model/line.ts";
import { generateStyledLines } from "../support/painted.ts";

const RED = { color: "red" };

test.each([
  { parts: ["abc"], width: 3, text: "abc" },
  { parts: ["ab", "cd"], width: 3, text: "ab…" },
  { parts: ["認証です"], width: 4, text: "認…" },
  { parts: ["a👩‍💻b"], width: 3, text: "a…" },
  { parts: ["ab"], width: 1, text: "…" },
  { parts: ["ab"], width: 0, text: "" },
])("$parts cut to $width is $text", ({ parts, width, text }) => {
  const line = parts.map((part) => toSpan(part));
  expect(getLineText(truncate(line, width))).toBe(text);
});

test("in a spread the left side gives way and leaves a gap", () => {
  expect(getLineText(justifyLine([toSpan("title")], [toSpan("2h")], 10))).toBe("title   2h");
  expect(getLineText(justifyLine([toSpan("a long title")], [toSpan("2h")], 10))).toBe("a long… 2h");
});

test("fit and spread fill the width exactly", () => {
  const line = generateStyledLines(["a", " ", "認", "e\u0301", "👩‍💻", "\u200b"]);
  const property = fc.property(line, line, fc.nat(20), (left, right, width) => {
    expect(measureLine(fit(left, width))).toBe(width);
    expect(measureLine(justifyLine(left, right, width))).toBe(width);
  });
  fc.assert(property, { seed: 7, numRuns: 500 });
});

test("a mark crosses spans and keeps their styles", () => {
  expect(mark([toSpan("ab", RED), toSpan(""), toSpan("cd")], [[1, 3]], { bold: true })).toEqual([
    toSpan("a", RED),
    toSpan("b", { ...RED, bold: true }),
    toSpan("c", { bold: true }),
    toSpan("d"),
  ]);
});

test.each([
  { palette: "color", text: "\x1b[31mab\x1b[0mc\x1b[1;31md\x1b[0m" },
  { palette: "styled", text: "abc\x1b[1md\x1b[0m" },
  { palette: "plain", text: "abcd" },
])("painting in $palette", ({ palette, text }) => {
  const line = [toSpan("a", RED), toSpan("b", RED), toSpan("c"), toSpan("d", { ...RED, bold: true, dim: true })];
  expect(paint(line, palette)).toBe(text);
});
