import { spawnSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { execa } from "execa";
import { expect, test } from "vitest";
import { prompt, writeSession } from "../support/claude-rows.ts";
import { makeHome } from "../support/home.ts";
import { installCopy } from "../support/installed.ts";
import { openPty } from "../support/pty.ts";

function installed() {
  const home = makeHome();
  writeSession(home, [prompt("hello")]);
  const copy = installCopy(home, "my tools");
  const options = { cwd: home.path, env: home.env, extendEnv: false, reject: false, stdin: "ignore" };
  const run = (args) => execa(process.execPath, [copy.entry, ...args], options);
  const mend = `To mend it, run: npm rebuild better-sqlite3 --ignore-scripts=false --prefix '${copy.folder}'`;
  return { ...copy, home, run, mend };
}

/** A binary states the version of Node that it was built for, at the head of a record and in the name of its entry point. */
function buildForAnotherNode(binary) {
  const bytes = readFileSync(binary);
  const head = Buffer.alloc(16);
  head.writeUInt32LE(Number(process.versions.modules));
  bytes.writeUInt32LE(108, bytes.lastIndexOf(head));
  const entry = `node_register_module_v${process.versions.modules}`;
  writeFileSync(binary, bytes.toString("latin1").replaceAll(entry, "node_register_module_v108"), "latin1");
  const load = spawnSync(process.execPath, ["-e", "require(process.argv[1])", binary], { encoding: "utf8", env: {} });
  expect(load.stderr).toContain("NODE_MODULE_VERSION 108");
}

const OTHER = `SQLite was not built for this Node (${process.version}).`;

test("a command gives one line with the way to mend a binary for another Node", async () => {
  const { binary, run, mend } = installed();
  buildForAnotherNode(binary);
  for (const args of [["log", "-a"], ["sync"], ["vault", "status"]])
    expect(await run(args)).toMatchObject({ exitCode: 1, stdout: "", stderr: `${OTHER} ${mend}` });
});

test("so does the browser", async () => {
  const { binary, entry, home, mend } = installed();
  buildForAnotherNode(binary);
  await openPty(home, [], { entry, columns: 400 }).waitFor(`${OTHER} ${mend}`, 30_000);
});

test("a binary that was never built, as after --ignore-scripts, is mended the same way", async () => {
  const { binary, run, mend } = installed();
  rmSync(binary);
  const stderr = `SQLite was not built when ah was installed. ${mend}`;
  expect(await run(["log", "-a"])).toMatchObject({ exitCode: 1, stderr });
});
