import fc from "fast-check";
import { expect, test } from "vitest";
import { createAddChange, createPatchChange, createReplaceChange } from "../../../src/agents/shared/changes.ts";
import { toAbsolutePath } from "../../../src/model/paths.ts";

const diffOf = (before, after) => createReplaceChange("/a", [{ before, after }]).diff;

test.each([
  ["src/a.ts", "/work", "/work/src/a.ts"],
  ["../a.ts", "/work/app", "/work/a.ts"],
  ["/etc/a", "/work", "/etc/a"],
  ["src/a.ts", "C:\\work", "C:\\work\\src\\a.ts"],
  ["D:\\a.ts", "C:\\work", "D:\\a.ts"],
  ["a.ts", undefined, "a.ts"],
])("%s in %s is %s", (path, folder, want) => {
  expect(toAbsolutePath(path, folder)).toBe(want);
});

test.each([
  { name: "nothing changed", before: "a\nb", after: "a\r\nb\r\n", want: "" },
  { name: "an insertion", before: "a", after: "a\nb", want: "@@\n a\n+b" },
  { name: "a removal", before: "a\nb", after: "", want: "@@\n-a\n-b" },
  { name: "a kept line between changes", before: "a\nk\nb", after: "x\nk\ny", want: "@@\n-a\n+x\n k\n-b\n+y" },
  {
    name: "long context",
    before: "1\n2\n3\n4\na\n5\n6\n7\n8",
    after: "1\n2\n3\n4\nb\n5\n6\n7\n8",
    want: "@@\n 2\n 3\n 4\n-a\n+b\n 5\n 6\n 7",
  },
])("the diff of $name", ({ before, after, want }) => {
  expect(diffOf(before, after)).toBe(want);
});

test("a diff holds both texts, also when they are too far apart to align", () => {
  const lines = fc.array(fc.constantFrom("a", "b", "+c", "-d", ""), { maxLength: 400, size: "max" });
  const property = fc.property(lines, lines, (left, right) => {
    const [before, after] = [
      ["<", ...left, "<"],
      [">", ...right, ">"],
    ];
    const body = diffOf(before.join("\n"), after.join("\n")).split("\n").slice(1);
    const without = (sign) => body.filter((line) => line[0] !== sign).map((line) => line.slice(1));
    expect([without("+"), without("-")]).toEqual([before, after]);
  });
  fc.assert(property, { seed: 1 });
});

test.each([
  ["", ""],
  ["\n", "+"],
  ["a\r\n\r\nb", "+a\n+\n+b"],
])("a new file of %j", (content, diff) => {
  expect(createAddChange("/a", content)).toMatchObject({ path: "/a", kind: "add", diff });
});

test("recorded hunks keep their numbers and lose the note on the last line feed", () => {
  const hunk = {
    oldStart: 2,
    oldLines: 1,
    newStart: 3,
    newLines: 1,
    lines: ["-a", "\\ No newline at end of file", "+b"],
  };
  expect(createPatchChange("/a", [hunk, null]).diff).toBe("@@ -2,1 +3,1 @@\n-a\n+b");
});
