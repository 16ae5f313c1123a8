import { closeSync, existsSync, openSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findLockedFiles } from "../../../src/agents/shared/locks.ts";
import { makeHome } from "../../support/home.ts";

test.each([
  { name: "held", line: "1: FLOCK  ADVISORY  WRITE 42 08:01:INODE 0 EOF", pids: [42] },
  {
    name: "held by a process that cannot be named",
    line: "1: OFDLCK ADVISORY  WRITE -1 08:01:INODE 0 EOF",
    pids: [null],
  },
  { name: "only waited for", line: "1: -> FLOCK  ADVISORY  WRITE 42 08:01:INODE 0 EOF", pids: [] },
  { name: "another file's", line: "1: FLOCK  ADVISORY  WRITE 42 08:01:1INODE 0 EOF", pids: [] },
])("a lock that is $name has the holders $pids", ({ line, pids }) => {
  const home = makeHome();
  const path = home.write("a.lock", "");
  const table = home.write("locks", `${line.replace("INODE", statSync(path, { bigint: true }).ino)}\n`);
  expect(findLockedFiles([path, join(home.path, "gone.lock")], { table })).toEqual(pids.map((pid) => ({ path, pid })));
});

const hasLsof = ["/usr/sbin/lsof", "/usr/bin/lsof"].some((path) => existsSync(path));

test.runIf(hasLsof)("without a table of locks, as on macOS, a file is held while a process has it open", () => {
  const home = makeHome();
  const [path, stale] = ["a b.lock", "stale.lock"].map((name) => home.write(name, ""));
  const options = { table: join(home.path, "no-table") };
  const fd = openSync(path, "r");
  expect(findLockedFiles([stale, path], options)).toEqual([{ path, pid: process.pid }]);
  closeSync(fd);
  expect(findLockedFiles([stale, path], options)).toEqual([]);
});

test("where processes are hidden, a lock file counts as held", () => {
  const path = makeHome().write("a.lock", "");
  expect(findLockedFiles([path], { hidden: true })).toEqual([{ path, pid: null }]);
});
