import fc from "fast-check";
import { expect, test } from "vitest";
import { listChangedPaths, parseDiffHunks, parsePatch } from "../../../src/agents/shared/patch.ts";

const wrapped = (...lines) => ["*** Begin Patch", ...lines, "*** End Patch", ""].join("\n");
const UPDATE = wrapped("*** Update File: a", "@@ main", " x", "-1", "+2");
const UPDATED = { path: "/w/a", kind: "update", diff: "@@ main\n x\n-1\n+2" };

test.each([
  { name: "an update", patch: UPDATE, changes: [UPDATED] },
  { name: "CRLF", patch: UPDATE.replaceAll("\n", "\r\n"), changes: [UPDATED] },
  { name: "a here-document round it", patch: `apply_patch <<'EOF'\n${UPDATE}EOF\n- not a line`, changes: [UPDATED] },
  { name: "no end", patch: UPDATE.replace("*** End Patch\n", ""), changes: [UPDATED] },
  {
    name: "an addition and a deletion",
    patch: wrapped("*** Add File: a b", "+1", "*** Delete File: /c"),
    changes: [
      { path: "/w/a b", kind: "add", diff: "+1" },
      { path: "/c", kind: "delete", diff: "" },
    ],
  },
  {
    name: "a move",
    patch: wrapped("*** Update File: a", "*** Move to: ../b", "+1", "*** End of File"),
    changes: [{ path: "/w/a", kind: "update", diff: "+1", movedTo: "/b" }],
  },
  {
    name: "a blank line of context",
    patch: wrapped("*** Update File: a", "", "+1"),
    changes: [{ path: "/w/a", kind: "update", diff: " \n+1" }],
  },
  {
    name: "a header as content",
    patch: wrapped("*** Add File: a", "+*** Add File: b"),
    changes: [{ path: "/w/a", kind: "add", diff: "+*** Add File: b" }],
  },
  { name: "no file", patch: wrapped("*** Move to: b", "+1"), changes: [] },
])("a patch with $name", ({ patch, changes }) => {
  expect(parsePatch(patch, "/w")).toEqual(changes);
});

test.each([
  { folder: undefined, name: "src/a", path: "src/a" },
  { folder: "C:\\work", name: "src/a", path: "C:\\work\\src\\a" },
  { folder: "C:\\work", name: "D:\\a", path: "D:\\a" },
])("$name in $folder is $path", ({ folder, name, path }) => {
  expect(parsePatch(wrapped(`*** Delete File: ${name}`), folder)[0].path).toBe(path);
});

test("any changes written as a patch are read back", () => {
  const line = fc.tuple(fc.constantFrom("+", "-", " ", "@@"), fc.oneof(fc.string(), fc.constant("*** End Patch")));
  const change = fc.record({
    path: fc.stringMatching(/^\w[\w /.]*\w$/),
    kind: fc.constantFrom("add", "update", "delete"),
    diff: fc.array(line).map((lines) => lines.map((parts) => parts.join("")).join("\n")),
  });
  const written = ({ path, kind, diff }) => [
    `*** ${kind[0].toUpperCase()}${kind.slice(1)} File: ${path}`,
    ...(diff ? [diff] : []),
  ];
  const property = fc.property(fc.array(change), (changes) => {
    expect(parsePatch(wrapped(...changes.flatMap(written)))).toEqual(changes);
  });
  fc.assert(property, { seed: 1 });
});

test("changed files include where they moved to, once", () => {
  expect(listChangedPaths([{ path: "a", movedTo: "b" }, { path: "b" }])).toEqual(["a", "b"]);
});

test.each([
  { diff: "--- a\n+++ b\n@@ -1 +1 @@\n--- x\n+y\n\\ No newline at end of file\n", body: "@@ -1 +1 @@\n--- x\n+y" },
  { diff: "Binary files differ", body: "" },
])("the body of $diff", ({ diff, body }) => {
  expect(parseDiffHunks(diff).diff).toBe(body);
});
