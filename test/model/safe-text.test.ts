import { expect, test } from "vitest";
import { sanitizeLine, sanitizeText, shorten } from "../../src/model/safe-text.ts";

test.each([
  { name: "tabs, line feeds and joiners", text: "a\tb\n👩‍💻", safe: "a\tb\n👩‍💻" },
  { name: "colours", text: "\x1b[1;31mred\x1b[0m\x1b[K", safe: "red" },
  { name: "a clear", text: "\x1b[2J", safe: "␛[2J" },
  { name: "a window title", text: "\x1b]0;title\x07", safe: "␛]0;title␇" },
  { name: "a code inside a code", text: "\x1b\x1b[0m[2J", safe: "␛[2J" },
  { name: "an 8-bit code", text: "\x9b2J", safe: "\ufffd2J" },
  { name: "line ends", text: "a\r\nb\rc\u2028d", safe: "a\nb\nc\nd" },
  { name: "rubbing out", text: "a\b\x7f", safe: "a␈␡" },
  { name: "a change of direction", text: "a\u202eb\u2066c", safe: "abc" },
])("$name", ({ text, safe }) => {
  expect(sanitizeText(text)).toBe(safe);
});

test("no control character of any kind is left, and a second pass changes nothing", () => {
  const safe = sanitizeText(Array.from({ length: 0x10000 }, (_, code) => String.fromCharCode(code)).join(""));
  expect(safe.match(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu)?.join("")).toMatch(/^[\t\n]+$/);
  expect(sanitizeText(safe)).toBe(safe);
});

test("a safe line has single spaces", () => {
  expect(sanitizeLine(" a\r\n\tb\u2029c ")).toBe("a b c");
});

test.each([
  ["abc", "abc"],
  ["abcd", "ab…"],
  ["🚀🚀🚀", "🚀🚀🚀"],
  ["🚀🚀🚀🚀🚀", "🚀🚀…"],
])("%s in three code points is %s", (text, short) => {
  expect(shorten(text, 3)).toBe(short);
});
