import fc from "fast-check";
import { expect, test } from "vitest";
import { FileVersion } from "../../src/features/why/authorship.ts";

const lines = fc.array(fc.constantFrom("}", "", "else {", "return total;", "const rate = 60;", "fire(kiln);"), {
  minLength: 1,
});
const added = (texts) => texts.map((text) => `+${text}`).join("\n");

test("a line is only ever credited to a row with its text, and a whole file to its writer", () => {
  const property = fc.property(lines, lines, (file, edit) => {
    const version = new FileVersion(added(file));
    for (const [line, row] of version.findWrittenLines(added(edit))) expect(file[line - 1]).toBe(edit[row]);
    expect(version.findWrittenLines(added(file)).size).toBe(file.length);
  });
  fc.assert(property, { seed: 1 });
});

test("context places a trivial line, and is not itself written", () => {
  const version = new FileVersion(" heat(kiln);\n+}\n cool(kiln);\n+}");
  expect([...version.findWrittenLines(" cool(kiln);\n+}").keys()]).toEqual([4]);
  expect(version.findWrittenLines("+}").size).toBe(0);
});
