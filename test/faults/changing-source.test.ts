import fs, { appendFileSync, readFileSync, renameSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { expect, test, vi } from "vitest";
import { backUpSessions } from "../../src/sync/backup.ts";
import { getSessionFile, linkRows } from "../support/claude-rows.ts";
import { readBackups, turn } from "../support/faults.ts";
import { dumpIndex, openTestHistory } from "../support/history.ts";
import { makeHome, toJsonLines } from "../support/home.ts";

const text = (...numbers) => toJsonLines(linkRows(numbers.flatMap((n) => turn(n))));
const [START, MORE, LATE, OTHER] = [text(1, 2), text(3), text(4), text(5, 6, 7, 8, 9)];

/** As `ah sync`, in this process. Gives what the index then holds. */
async function sync(home, name = "index") {
  const history = await openTestHistory(home, { name });
  const { index, refreshed, context } = history;
  const kept = await backUpSessions(index, refreshed.scans, { settings: context.settings.vault });
  expect([...refreshed.failures, ...kept.failures]).toEqual([]);
  const contents = dumpIndex(history);
  index.close();
  return contents;
}

/** Calls `change` just before the nth opening or reading of a file. Says whether `work` came that far. */
async function interrupting(path, n, change, work) {
  const { openSync, readSync } = fs;
  let [left, file] = [n, -1];
  const count = () => --left === 0 && change(path);
  const spies = [
    vi.spyOn(fs, "openSync").mockImplementation((name, ...rest) => {
      if (name === path) count();
      const opened = openSync(name, ...rest);
      if (name === path || opened === file) file = name === path ? opened : -1;
      return opened;
    }),
    vi.spyOn(fs, "readSync").mockImplementation((from, ...rest) => {
      if (from === file) count();
      return Reflect.apply(readSync, fs, [from, ...rest]);
    }),
  ];
  syncBuiltinESMExports();
  try {
    await work();
    return left <= 0;
  } finally {
    for (const spy of spies) spy.mockRestore();
    syncBuiltinESMExports();
  }
}

const CHANGES = [
  { name: "appended to", change: (path) => appendFileSync(path, LATE) },
  {
    name: "appended to, and that is taken back later",
    change: (path) => appendFileSync(path, LATE),
    later: (path) => writeFileSync(path, START + MORE + OTHER),
  },
  { name: "truncated", change: (path) => truncateSync(path, START.indexOf("\n") + 1) },
  { name: "rewritten", change: (path) => writeFileSync(path, OTHER) },
  {
    name: "rewritten, and put back later",
    change: (path) => writeFileSync(path, OTHER),
    later: (path) => writeFileSync(path, START + MORE + LATE),
  },
  {
    name: "replaced",
    change: (path) => {
      writeFileSync(`${path}.tmp`, OTHER);
      renameSync(`${path}.tmp`, path);
    },
  },
  { name: "deleted", change: (path) => rmSync(path) },
];

test.each(CHANGES.flatMap((each) => ["first", "second"].map((pass) => ({ ...each, pass }))))(
  "a source that is $name, at each moment of its $pass reading and keeping",
  async ({ change, later, pass }) => {
    let n = 1;
    for (; ; n++) {
      const home = makeHome();
      const path = home.write(getSessionFile(), START);
      if (pass === "second") await sync(home);
      appendFileSync(path, MORE);
      if (!(await interrupting(path, n, change, () => sync(home)))) break;
      const now = () => (fs.existsSync(path) ? readFileSync(path, "utf8") : "");
      const states = [START + MORE, now()];
      later?.(path);
      states.push(now());

      expect(await sync(home), `moment ${n}`).toEqual(await sync(home, "clean"));
      const { kept, strays } = readBackups(home);
      const copies = kept.get(path)?.copies.map(String) ?? [];
      const torn = copies.filter((copy) => !states.some((state) => state.startsWith(copy)));
      expect({ torn, strays }, `moment ${n}`).toEqual({ torn: [], strays: [] });
      if (now()) expect(copies.at(-1), `moment ${n}`).toBe(now());
      if (pass === "second")
        expect(
          copies.some((copy) => copy.startsWith(START)),
          `moment ${n}`,
        ).toBe(true);
    }
    expect(n).toBeGreaterThan(6);
  },
);
