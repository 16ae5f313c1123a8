import fc from "fast-check";
import { expect, test } from "vitest";
import { splitFrontMatter } from "../../../src/features/memory/front-matter.ts";

test.each([
  ["name: 007\ndescription: >\n  two\n  lines", { name: "007", description: "two lines" }],
  ["metadata:\n  type: user", { type: "user" }],
  ["globs: *.ts\ndescription: Web rules", { description: "Web rules" }],
  ["description: Web rules\nglobs: **/*.ts, *.tsx", { description: "Web rules" }],
  ["name: a\ndescription: [open", { name: "a" }],
  ['name: a\ndescription: "open\ntype: user', { name: "a" }],
  ["name:\nmetadata: plain", {}],
  ["", {}],
])("the front matter %j", async (source, entries) => {
  expect(await splitFrontMatter(`---\n${source}\n---\nBody\n---\n`)).toEqual({ ...entries, body: "Body\n---\n" });
});

test.each(["---\nname: never closed\n", "---\nJust prose.\n---\nMore", "Title\n---\nname: a\n---\n"])(
  "%j has no front matter",
  async (text) => expect(await splitFrontMatter(text)).toEqual({ body: text }),
);

test("no front matter, however broken, costs the body", async () => {
  const pieces = fc.constantFrom(
    "name",
    "type",
    "metadata",
    ": ",
    "\n",
    "  ",
    "- ",
    "*a",
    "&a ",
    "!!x ",
    ..."[]{}\"'|>#%?\t",
  );
  await fc.assert(
    fc.asyncProperty(fc.array(pieces, { size: "medium" }), async (source) => {
      expect((await splitFrontMatter(`---\n${source.join("")}\n---\nBody`)).body).toMatch(/Body$/);
    }),
    { seed: 1, numRuns: 500 },
  );
});
