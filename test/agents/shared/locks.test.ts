import { statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { heldFiles } from "../../../src/agents/shared/locks.ts";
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
  expect(heldFiles([path, join(home.path, "gone.lock")], table)).toEqual(pids.map((pid) => ({ path, pid })));
});

test("without a table of locks, a lock file counts as held", () => {
  const home = makeHome();
  const path = home.write("a.lock", "");
  expect(heldFiles([path], join(home.path, "no-table"))).toEqual([{ path, pid: null }]);
});
