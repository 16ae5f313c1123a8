import { rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { prompt, writeSession } from "../support/claude-rows.ts";
import { makeHome, PROJECT } from "../support/home.ts";
import { installCopy } from "../support/installed.ts";
import { openPty } from "../support/pty.ts";

const isOldNode = Number(process.versions.napi) < 10;

function install() {
  const home = makeHome();
  writeSession(home, [prompt("a question")]);
  const copy = installCopy(home, "my tools");
  const options = { cwd: home.path, env: home.env, extendEnv: false, reject: false, stdin: "ignore" };
  const run = (args, nodeArgs = []) => execa(process.execPath, [...nodeArgs, copy.entry, ...args], options);
  const repair = `run: npm install better-sqlite3-12@npm:better-sqlite3@12 --no-save --ignore-scripts=false --prefix '${copy.folder}/dist'`;
  return { ...copy, home, run, repair };
}

test.each([
  { fault: "missing", damage: (binary) => rmSync(binary) },
  { fault: "for another system", damage: (binary) => writeFileSync(binary, "not a library") },
])("a binary that is $fault gives one line with the repair", async ({ damage }) => {
  const { binaries, run, repair } = install();
  binaries.forEach(damage);
  for (const args of [["log", "-a"], ["sync"], ["vault", "status"]]) {
    const { exitCode, stdout, stderr } = await run(args);
    expect([exitCode, stdout, stderr.split("\n").length, stderr.endsWith(repair)]).toEqual([1, "", 1, true]);
  }
});

test("so does the browser", async () => {
  const { binaries, entry, home, repair } = install();
  for (const binary of binaries) rmSync(binary);
  await openPty(home, [], { entry, columns: 400 }).waitFor(repair, 30_000);
});

test.skipIf(!isOldNode)(
  "an old Node never loads version 13, and takes version 12 from where the repair puts it",
  async () => {
    const { binaries, home, run } = install();
    for (const binary of binaries.filter((path) => path.includes("sqlite-12"))) rmSync(binary);
    expect(await run(["log", "-a"])).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("Use Node 22.14") });
    const packages = home.folder("my tools/dist/node_modules");
    symlinkSync(join(PROJECT, "node_modules/better-sqlite3-12"), join(packages, "better-sqlite3-12"));
    expect(await run(["log", "-a", "-o", "title"])).toMatchObject({ stdout: "a question" });
  },
);

test("a Node that is too old gets a message", async () => {
  const { home, run } = install();
  const preload = home.write("old.cjs", 'Object.defineProperty(process.versions, "node", { value: "18.20.4" });');
  const stderr = "ah needs Node 20.19 or later, and this is Node 18.20.4.";
  expect(await run(["log"], ["--require", preload])).toMatchObject({ exitCode: 1, stderr });
});
