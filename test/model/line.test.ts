import fc from "fast-check";
import { expect, test } from "vitest";
import { fit, lineText, lineWidth, mark, paint, span, spread, truncate } from "../../src/model/line.ts";
import { styledLines } from "../support/painted.ts";

const RED = { color: "red" };

test.each([
  { parts: ["abc"], width: 3, text: "abc" },
  { parts: ["ab", "cd"], width: 3, text: "ab…" },
  { parts: ["認証です"], width: 4, text: "認…" },
  { parts: ["a👩‍💻b"], width: 3, text: "a…" },
  { parts: ["ab"], width: 1, text: "…" },
  { parts: ["ab"], width: 0, text: "" },
])("$parts cut to $width is $text", ({ parts, width, text }) => {
  const line = parts.map((part) => span(part));
  expect(lineText(truncate(line, width))).toBe(text);
});

test("in a spread the left side gives way and leaves a gap", () => {
  expect(lineText(spread([span("title")], [span("2h")], 10))).toBe("title   2h");
  expect(lineText(spread([span("a long title")], [span("2h")], 10))).toBe("a long… 2h");
});

test("fit and spread fill the width exactly", () => {
  const line = styledLines(["a", " ", "認", "e\u0301", "👩‍💻", "\u200b"]);
  const property = fc.property(line, line, fc.nat(20), (left, right, width) => {
    expect(lineWidth(fit(left, width))).toBe(width);
    expect(lineWidth(spread(left, right, width))).toBe(width);
  });
  fc.assert(property, { seed: 7, numRuns: 500 });
});

test("a mark crosses spans and keeps their styles", () => {
  expect(mark([span("ab", RED), span(""), span("cd")], [[1, 3]], { bold: true })).toEqual([
    span("a", RED),
    span("b", { ...RED, bold: true }),
    span("c", { bold: true }),
    span("d"),
  ]);
});

test.each([
  { palette: "color", text: "\x1b[31mab\x1b[0mc\x1b[1;31md\x1b[0m" },
  { palette: "styled", text: "abc\x1b[1md\x1b[0m" },
  { palette: "plain", text: "abcd" },
])("painting in $palette", ({ palette, text }) => {
  const line = [span("a", RED), span("b", RED), span("c"), span("d", { ...RED, bold: true, dim: true })];
  expect(paint(line, palette)).toBe(text);
});
