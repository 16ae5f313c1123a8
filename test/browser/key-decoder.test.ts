import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { KeyDecoder } from "../../src/browser/terminal/key-decoder.ts";
import { KEYS } from "../support/pty.ts";

/** What the reads give, once the terminal has fallen silent. */
function decode(...reads) {
  const decoder = new KeyDecoder();
  const inputs = reads.flatMap((read) => decoder.push(Buffer.from(read)));
  if (decoder.timeout !== undefined) inputs.push(...decoder.flush());
  expect(decoder.timeout).toBeUndefined();
  return inputs;
}

const names = (bytes) => decode(bytes).map((input) => input.name ?? input.text ?? input.action);

const SPELLINGS = {
  enter: ["\r", "\x1bOM", "\x1b[13u"],
  "ctrl+j": ["\n"],
  tab: ["\t"],
  "shift+tab": ["\x1b[Z", "\x1b[9;2u", "\x1b[27;2;9~"],
  backspace: ["\x7f"],
  "ctrl+h": ["\b"],
  "alt+backspace": ["\x1b\x7f"],
  delete: ["\x1b[3~"],
  up: ["\x1b[A", "\x1bOA", "\x1b[1;1A"],
  down: ["\x1b[B", "\x1bOB"],
  "shift+up": ["\x1b[1;2A", "\x1b[a"],
  "ctrl+left": ["\x1b[1;5D", "\x1bOd", "\x1bO5D"],
  "alt+right": ["\x1b[1;3C", "\x1b[1;9C", "\x1b\x1b[C"],
  "ctrl+alt+shift+down": ["\x1b[1;8B"],
  home: ["\x1b[H", "\x1bOH", "\x1b[1~", "\x1b[7~"],
  end: ["\x1b[F", "\x1bOF", "\x1b[4~", "\x1b[8~"],
  pageup: ["\x1b[5~"],
  pagedown: ["\x1b[6~"],
  f5: ["\x1b[15~", "\x1b[[E"],
  "ctrl+space": ["\0"],
  f1: ["\x1bOP", "\x1b[11~", "\x1b[[A"],
  "ctrl+c": ["\x03", "\x1b[99;5u", "\x1b[27;5;99~", "\x1b[99;69u"],
  "alt+b": ["\x1bb"],
  "alt+shift+b": ["\x1bB"],
};
const KEY_ROWS = Object.entries(SPELLINGS).flatMap(([name, all]) => all.map((bytes) => ({ name, bytes })));

const IGNORED = {
  "a focus report": "\x1b[I",
  "a cursor report": "\x1b[12;40R",
  "device attributes": "\x1b[?62;4c",
  "a colour reply ended by BEL": "\x1b]11;rgb:0000/0000/0000\x07",
  "a colour reply ended by ST": "\x1b]11;rgb:0000/0000/0000\x1b\\",
  "a version reply": "\x1bP>|tmux 3.4\x1b\\",
  F13: "\x1b[25~",
  "rxvt's Shift-Delete": "\x1b[3$",
  "a button's release": "\x1b[<0;3;4m",
  "the right button": "\x1b[<2;3;4M",
  "a mouse report of the old kind": "\x1b[M !!",
  "the end of a paste that never began": "\x1b[201~",
};

describe("one input", () => {
  test.each(KEY_ROWS)("$bytes is $name", ({ name, bytes }) => {
    expect(decode(bytes)).toEqual([{ type: "key", name }]);
  });

  test.each(["a", " ", "[", "é", "認", "🚀"])("%j is text", (text) => {
    expect(decode(text)).toEqual([{ type: "text", text }]);
  });

  test.each([
    { bytes: KEYS.click(0, 0), action: "click", x: 0, y: 0 },
    { bytes: KEYS.wheelUp(300, 7), action: "wheel-up", x: 300, y: 7 },
    { bytes: "\x1b[<69;2;3M", action: "wheel-down", x: 1, y: 2 },
  ])("$bytes is a $action", ({ bytes, ...mouse }) => {
    expect(decode(bytes)).toEqual([{ type: "mouse", ...mouse }]);
  });

  test.each(Object.entries(IGNORED))("%s types nothing", (_, bytes) => {
    expect(names(`a${bytes}b`)).toEqual(["a", "b"]);
  });
});

test.each([
  { bytes: "\x1b", expected: ["escape"] },
  { bytes: "\x1b\x1b", expected: ["escape", "escape"] },
  { bytes: "\x1b[", expected: ["alt+["] },
  { bytes: "\x1b]", expected: ["alt+]"] },
  { bytes: "\x1b]x", expected: ["alt+]", "x"] },
  { bytes: "\x1b[1;", expected: [] },
  { bytes: "\x1b[1;\x03", expected: ["ctrl+c"] },
  { bytes: "\x1b[1;\x1b[B", expected: ["down"] },
  { bytes: "\x1b]11;rgb\x03", expected: ["ctrl+c"] },
])("the unfinished $bytes gives $expected", ({ bytes, expected }) => {
  expect(names(bytes)).toEqual(expected);
});

test.each([
  { name: "line breaks of each kind", bytes: KEYS.paste("a\rb\r\nc\n"), text: "a\nb\nc\n" },
  { name: "keys", bytes: KEYS.paste("\x03\x1b[A"), text: "\x03\x1b[A" },
  { name: "a part of its own end", bytes: KEYS.paste("\x1b[201\x1b"), text: "\x1b[201\x1b" },
  { name: "no end", bytes: "\x1b[200~cut\r", text: "cut\n" },
])("a paste with $name is only text", ({ bytes, text }) => {
  expect(decode(bytes)).toEqual([{ type: "paste", text }]);
});

describe("properties", () => {
  const RUNS = { seed: 7, numRuns: 500 };
  const whole = fc.oneof(
    fc.constantFrom(...KEY_ROWS.map((row) => row.bytes), ...Object.values(IGNORED), KEYS.click(5, 6)),
    fc.constantFrom("a", "[", "O", "~", "認", "🚀"),
    fc.string({ unit: "grapheme" }).map(KEYS.paste),
  );

  test("keys in one read are the keys that each gives alone", () => {
    const property = fc.property(fc.array(whole), (keys) => {
      expect(decode(keys.join(""))).toEqual(keys.flatMap((key) => decode(key)));
    });
    fc.assert(property, RUNS);
  });

  test("any split of any bytes gives the same inputs", () => {
    const scrap = fc.constantFrom("\x1b", "\x1b[", "\x1b]1", "\x1b[200~", ";", "<");
    const piece = fc.oneof(fc.oneof(whole, scrap).map(Buffer.from), fc.uint8Array({ maxLength: 3 }));
    const property = fc.property(fc.array(piece), fc.array(fc.nat()), (pieces, places) => {
      const bytes = Buffer.concat(pieces);
      const cuts = [0, ...places.map((place) => place % (bytes.length + 1)).sort((a, b) => a - b)];
      expect(decode(...cuts.map((cut, index) => bytes.subarray(cut, cuts[index + 1])))).toEqual(decode(bytes));
      expect(decode(...Array.from(bytes, (byte) => [byte]))).toEqual(decode(bytes));
    });
    fc.assert(property, RUNS);
  });
});
