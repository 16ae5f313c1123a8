import { appendFileSync, truncateSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { MAX_LINE_BYTES, readRecords } from "../../../src/agents/shared/lines.ts";
import { makeHome, toJsonLines } from "../../support/home.ts";
import { Recording } from "../../support/recording.ts";
import { frameText } from "../../support/zstd.ts";

function readFile(path, from = 0) {
  const out = new Recording();
  const rows = [];
  const offset = readRecords(path, out, (row) => rows.push(row), from);
  return { rows, offset, skipped: out.skipped, unfinished: out.endsUnfinished };
}

const read = (content, name = "a.jsonl") => readFile(makeHome().write(name, content));
const ROWS = [{ a: "é" }, { b: 2 }];
const [A, B] = ROWS.map((row) => JSON.stringify(row));

test.each([
  { name: "clean lines", content: `${A}\n${B}\n` },
  { name: "a byte order mark", content: `\ufeff${A}\n${B}\n` },
  { name: "a mark in the middle, from joining files", content: `${A}\n\ufeff${B}\n` },
  { name: "CRLF", content: `${A}\r\n${B}\r\n` },
  { name: "blank lines", content: `\n${A}\n \t\n\r\n${B}\n\n` },
  { name: "no last line feed", content: `${A}\n${B}` },
])("a file with $name is read to its end", ({ content }) => {
  expect(read(content)).toEqual({ rows: ROWS, offset: Buffer.byteLength(content), skipped: 0, unfinished: false });
});

test.each(["not json", '{"cut":', "[1]", "null", "7", '"text"', "\0\0\0"])("the line %j costs only itself", (line) => {
  expect(read(`${A}\n${line}\n${B}\n`)).toMatchObject({ rows: ROWS, skipped: 1, unfinished: false });
});

test("bytes that are not UTF-8 cost only their character", () => {
  expect(read(Buffer.from('{"a":"caf\xe9"}\n', "latin1")).rows).toEqual([{ a: "caf\ufffd" }]);
});

test("an unfinished last line is left for the next reading, even in the middle of a character", () => {
  const bytes = Buffer.from(`${B}\n${A}\n`);
  const cut = bytes.indexOf("é") + 1;
  const path = makeHome().write("a.jsonl", bytes.subarray(0, cut));
  const first = readFile(path);
  expect(first).toEqual({ rows: [ROWS[1]], offset: B.length + 1, skipped: 0, unfinished: true });
  appendFileSync(path, bytes.subarray(cut));
  expect(readFile(path, first.offset)).toEqual({
    rows: [ROWS[0]],
    offset: bytes.length,
    skipped: 0,
    unfinished: false,
  });
});

test("lines of any length come through whole", () => {
  const home = makeHome();
  const property = fc.property(fc.array(fc.noBias(fc.nat(200_000)), { maxLength: 5 }), (lengths) => {
    const rows = lengths.map((length) => ({ text: "窯".repeat(length) }));
    expect(readFile(home.write("a.jsonl", rows)).rows).toEqual(rows);
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});

test("a file longer than any string is streamed, and its oversized line skipped", () => {
  const path = makeHome().write("a.jsonl", `${A}\n`);
  truncateSync(path, 5 * MAX_LINE_BYTES);
  appendFileSync(path, `\n${B}\n`);
  expect(readFile(path)).toMatchObject({ rows: ROWS, skipped: 1, unfinished: false });
});

test("a visitor can read another file", () => {
  const home = makeHome();
  const other = home.write("other.jsonl", [{ c: "x".repeat(100) }]);
  const rows = [];
  readRecords(home.write("a.jsonl", ROWS), new Recording(), (row) => rows.push(row, readFile(other).rows.length));
  expect(rows).toEqual([ROWS[0], 1, ROWS[1], 1]);
});

test.each([
  { name: "a.jsonl", content: `${A}\n${B}\n{` },
  { name: "a.jsonl.zst", content: Buffer.concat([frameText(`${A}\n${B}\n`), frameText(`${B}\n{`)]) },
])("a visitor can stop the reading of $name", ({ name, content }) => {
  const [out, rows] = [new Recording(), []];
  readRecords(makeHome().write(name, content), out, (row) => rows.push(row) < 1);
  expect([rows, out.endsUnfinished]).toEqual([[ROWS[0]], false]);
});

describe("a .zst file", () => {
  const PACKED_ROWS = Array.from({ length: 200 }, (_, n) => ({ n: n % 2, text: "窯 kiln" }));
  /** Those rows, through `zstd -19`. */
  const PACKED = Buffer.from("KLUv/QRoZQEABAJ7Im4iOjAsInRleHQiOiLnqq8ga2lsbiJ9CnsibiI6MQIAGXRVD9D0fAIiTTl5", "base64");
  const SKIPPABLE = Buffer.from([0x50, 0x2a, 0x4d, 0x18, 2, 0, 0, 0, 7, 7]);
  const readPacked = (...frames) => read(Buffer.concat(frames), "a.jsonl.zst");

  test.each([
    { name: "one frame", frames: [PACKED], rows: PACKED_ROWS },
    {
      name: "several frames",
      frames: [PACKED, frameText(`${A}\n`), PACKED],
      rows: [...PACKED_ROWS, ROWS[0], ...PACKED_ROWS],
    },
    {
      name: "a line across frames",
      frames: [frameText(A.slice(0, 3)), frameText(`${A.slice(3)}\n${B}\n`)],
      rows: ROWS,
    },
    { name: "skippable frames", frames: [SKIPPABLE, PACKED, SKIPPABLE], rows: PACKED_ROWS },
    { name: "an empty frame", frames: [frameText(`${A}\n`), frameText(""), frameText(`${B}\n`)], rows: ROWS },
    { name: "one short frame", frames: [frameText("{}\n")], rows: [{}] },
    { name: "no bytes", frames: [], rows: [] },
  ])("with $name is read whole", ({ frames, rows }) => {
    expect(readPacked(...frames)).toMatchObject({ rows, skipped: 0, unfinished: false });
  });

  test("is read whole wherever its frames meet the blocks that it is read in", () => {
    for (let length = 16_280; length < 16_390; length++) {
      const first = { text: "x".repeat(length) };
      const { rows } = readPacked(frameText(toJsonLines([first])), PACKED, frameText(`${A}\n`));
      expect(rows, `after ${length} bytes`).toEqual([first, ...PACKED_ROWS, ROWS[0]]);
    }
  });

  test.each([
    { name: "is cut short", bytes: PACKED.subarray(0, -10) },
    { name: "is not packed", bytes: Buffer.from(toJsonLines(PACKED_ROWS)) },
  ])("that $name is an error, and not an empty session", ({ bytes }) => {
    expect(() => readPacked(bytes)).toThrow(/EOF|invalid/);
  });
});
