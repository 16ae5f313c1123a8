import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeHome } from "../support/home.ts";

test.each([
  ["context", "# Where you left off"],
  ["report -a", "</html>"],
  ["lesson export", '"rule": "Be brief"'],
])(
  "ah %s takes --out as the others do",
  async (line, part) => {
    const home = makeHome();
    if (line.startsWith("lesson")) await home.run(["lesson", "add", "--rule", "Be brief"]);
    const out = (name) => home.run([...line.split(" "), "--out", name]);
    expect((await out("-")).stdout).toContain(part);
    expect(existsSync(join(home.path, "-"))).toBe(false);
    expect((await out("gone/file")).stderr).toContain("was not written: there is no folder");
    expect((await out("gone/")).stderr).toContain("--out takes the name of a file");
    const file = home.write("empty", "");
    await out(file);
    expect([readFileSync(file, "utf8"), statSync(file).mode & 0o777]).toEqual([expect.stringContaining(part), 0o600]);
    const notes = home.write("notes", "mine");
    expect([(await out(notes)).exitCode, readFileSync(notes, "utf8")]).toEqual([1, "mine"]);
  },
  60_000,
);

test("a period without usage has no cost, in stats and in report", async () => {
  const home = makeHome();
  expect(await home.json(["stats", "-a"])).toMatchObject([{ cost_usd: null }]);
  expect(await home.json(["report", "-a"])).toMatchObject([{ summary: { cost_usd: null } }]);
});
