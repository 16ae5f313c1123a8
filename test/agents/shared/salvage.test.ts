import fc from "fast-check";
import { expect, test } from "vitest";
import { readRecords } from "../../../src/agents/shared/lines.ts";
import { salvageRecords } from "../../../src/agents/shared/salvage.ts";
import { makeHome } from "../../support/home.ts";
import { Recording } from "../../support/recording.ts";

const [A, B] = ['{"id":1,"in":{"text":"é } \\" {"}}', '{"id":2}'];

test.each([
  { name: "two records", text: `${A}${B}\n`, ids: [1, 2], skipped: 0 },
  { name: "rubbish after", text: `${A}xx"}\n`, ids: [1], skipped: 1 },
  { name: "zeros before", text: `\0\0\0${A}\n`, ids: [1], skipped: 1 },
  { name: "a cut record before", text: `${A.slice(0, 23)}${B}${A}\n`, ids: [2, 1], skipped: 1 },
  { name: "a record cut before a value", text: `${A.slice(0, 13)}${B}\n`, ids: [2], skipped: 1 },
  { name: "a record cut after an inner object", text: `${A.slice(0, -1)}\n`, ids: [], skipped: 1 },
  { name: "a list", text: `[${A},${B}]\n`, ids: [], skipped: 1 },
  { name: "a cut record at the end of the file", text: `${A}${B.slice(0, 4)}`, ids: [1], skipped: 0 },
])("a line with $name", ({ text, ids, skipped }) => {
  const [out, found] = [new Recording(), []];
  const offset = readRecords(makeHome().write("a.jsonl", text), out, ({ id }) => found.push(id));
  expect([found, out.skipped]).toEqual([ids, skipped]);
  expect(offset).toBe(Buffer.byteLength(text.endsWith("\n") ? text : A));
});

test("a record is found after any part of another", () => {
  const row = fc.jsonValue().map((value) => JSON.stringify({ first: 1, value }));
  const property = fc.property(row, row, fc.nat(), (cut, whole, at) => {
    const { records } = salvageRecords(cut.slice(0, at % cut.length) + whole, true, 1e6);
    expect(records.at(-1)).toEqual(JSON.parse(whole));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
