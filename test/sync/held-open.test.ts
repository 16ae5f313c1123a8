import { appendFileSync } from "node:fs";
import { expect, test } from "vitest";
import { TrackedFs } from "../../src/agents/shared/tracked-fs.ts";
import { createWatchList } from "../../src/sync/watch-list.ts";
import { prompt, reply, sessionId, writeSession } from "../support/claude-rows.ts";
import { makeHome, toJsonLines } from "../support/home.ts";
import { openPty } from "../support/pty.ts";

/** As on macOS for a file that its writer keeps open, a folder's watch reports no appends. */
const SILENT_FOLDERS = `const fs = require("fs"), { watch } = fs;
fs.watch = (path, ...rest) => {
  const listener = rest.pop(), isFolder = fs.statSync(path).isDirectory();
  return watch(path, ...rest, (type, name) => (isFolder && type === "change") || listener(type, name));
};`;

test("appends are followed when only a watch on the file reports them", async () => {
  const home = makeHome();
  const path = writeSession(home, [prompt("first words")]);
  const env = { NODE_OPTIONS: `--require ${home.write("preload.cjs", SILENT_FOLDERS)}` };
  const pty = openPty(home, ["show", sessionId(1), "--follow"], { env });
  await pty.waitFor("first words");
  for (const text of ["second", "third", "fourth"]) {
    appendFileSync(path, toJsonLines([reply(`${text} words`)]));
    await pty.waitFor(`${text} words`);
  }
});

test("an open session's file is watched, however many files are newer", () => {
  const home = makeHome();
  const disk = new TrackedFs();
  const paths = ["resumed", ...Array(200).keys()].map((name) => home.write(`${name}.jsonl`, ""));
  for (const path of paths.toReversed()) disk.file(path);
  const { files } = createWatchList([], [disk], new Map([["key", { id: "resumed", pid: 1, state: "loaded" }]]));
  expect(files).toContain(paths[0]);
  expect(files.length).toBeLessThanOrEqual(64);
});
