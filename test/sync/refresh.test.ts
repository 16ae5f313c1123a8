import { readFileSync, renameSync, rmSync, statSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { refreshIndex } from "../../src/sync/refresh.ts";
import {
  bash,
  customTitle,
  edit,
  getSessionFile,
  linkRows,
  prompt,
  reply,
  sessionId,
  thinking,
  writeSession,
} from "../support/claude-rows.ts";
import * as codex from "../support/codex-rows.ts";
import { dumpIndex, openTestHistory, runTestQuery, writeSessions } from "../support/history.ts";
import { makeHome, toJsonLines } from "../support/home.ts";

const long = "a line of output\n".repeat(700);
const turns = (make) => [0, 1, 2].flatMap(make);

test.each([
  {
    agent: "Claude Code",
    file: getSessionFile(),
    rows: linkRows(
      turns((n) => [
        prompt(`認証 ${n}`),
        thinking("hm"),
        bash("make", long, { exitCode: n }),
        edit("/a.ts", "x", "y"),
        reply("ok"),
        customTitle(`t${n}`),
      ]),
    ),
  },
  {
    agent: "Codex",
    file: codex.getRolloutPath(),
    rows: codex.rollout([
      codex.meta(),
      turns((n) =>
        codex.turn(
          `認証 ${n}`,
          "ok",
          codex.command(`c${n}`, "make", long, n),
          codex.usageRecord(`r${n}`, { input: 9, output: 2 }),
        ),
      ),
    ]),
  },
])("appending to a $agent session in random pieces gives the index of reading it whole", async ({ file, rows }) => {
  const bytes = Buffer.from(toJsonLines(rows));
  const ends = [...bytes.keys()].filter((at) => bytes[at - 1] === 10);
  const cuts = fc.array(fc.oneof(fc.nat(bytes.length), fc.constantFrom(...ends)), { minLength: 1, maxLength: 8 });
  await fc.assert(
    fc.asyncProperty(cuts, async (places) => {
      const home = makeHome();
      home.write(file, "");
      let at = 0;
      for (const end of [...places.toSorted((a, b) => a - b), bytes.length]) {
        home.append(file, bytes.subarray(at, end));
        await openTestHistory(home);
        at = end;
      }
      const whole = dumpIndex(await openTestHistory(home, { name: "whole" }));
      expect(whole[0].session.promptCount).toBe(3);
      expect(dumpIndex(await openTestHistory(home))).toEqual(whole);
    }),
    { seed: 4, numRuns: 15 },
  );
});

test("with nothing changed, nothing is read; an append builds on what is there", async () => {
  const home = makeHome();
  writeSession(home, [prompt("first")]);
  const { row } = (await openTestHistory(home)).catalog.sessions[0];
  expect((await openTestHistory(home)).refreshed.read).toBe(0);
  home.append(getSessionFile(), linkRows([{ ...reply("second"), parentUuid: undefined }]));
  const history = await openTestHistory(home);
  expect(history.catalog.sessions[0].row).toBe(row);
  expect(runTestQuery(history, "first second").numbers).toEqual([1]);
});

const replacing = (from, to) => (path) => writeFileSync(path, readFileSync(path, "utf8").replace(from, to));

test.each([
  { name: "rewritten to a greater length", change: replacing("walrus", "a larger narwhal"), found: "narwhal" },
  {
    name: "rewritten to the same length and given its old time",
    change(path) {
      const { atime, mtime } = statSync(path);
      replacing("walrus", "beluga")(path);
      utimesSync(path, atime, mtime);
    },
    found: "beluga",
  },
  { name: "cut short", change: (path) => truncateSync(path, readFileSync(path).indexOf(10) + 1), found: "hello" },
  { name: "deleted", change: rmSync },
  { name: "moved away", change: (path) => renameSync(path, `${path}.bak`) },
])("a file that is $name is noticed", async ({ change, found }) => {
  const home = makeHome();
  const path = writeSession(home, [prompt("hello"), reply("walrus")]);
  await openTestHistory(home);
  change(path);
  const history = await openTestHistory(home);
  expect(runTestQuery(history, "'walrus").numbers).toEqual([]);
  expect(runTestQuery(history, found ?? "").numbers).toEqual(found ? [1] : []);
  expect(dumpIndex(history)).toEqual(dumpIndex(await openTestHistory(home, { name: "clean" })));
});

test.each([
  [0, 1],
  [1, 0],
])("a response that two sessions hold counts once, for the earlier, in the order %i, %i", async (...order) => {
  const home = makeHome();
  const shared = [prompt("begin"), reply("shared", { id: "msg_01SharedSharedShared" })];
  const writers = [
    () => writeSession(home, shared, { id: sessionId(1), at: "2026-03-01T10:00:00Z" }),
    () =>
      writeSession(home, [...shared, prompt("more"), reply("own")], { id: sessionId(2), at: "2026-03-02T10:00:00Z" }),
  ];
  const paths = [];
  for (const i of order) {
    paths[i] = writers[i]();
    await openTestHistory(home);
  }
  const counts = async () =>
    (await openTestHistory(home)).catalog.sessions.map((each) => [each.promptCount, each.outputTokens]);
  expect(await counts()).toEqual([
    [1, 5],
    [1, 5],
  ]);
  rmSync(paths[0]);
  expect(await counts()).toEqual([[2, 10]]);
});

test("disk use follows the new text, not the number of refreshes", async () => {
  const home = makeHome();
  const rows = linkRows(
    Array.from({ length: 1000 }, (_, n) => (n % 2 ? reply(`answer ${n}`) : prompt(`question ${n}`))),
  );
  home.write(getSessionFile(), "");
  const { index, roots } = await openTestHistory(home);
  for (const row of rows) {
    home.append(getSessionFile(), [row]);
    await refreshIndex(index, roots);
  }
  const whole = await openTestHistory(home, { name: "whole" });
  // The word index keeps a few segments that it has not merged yet.
  expect(index.queryValue("PRAGMA page_count")).toBeLessThan(whole.index.queryValue("PRAGMA page_count") + 32);
});

test("an open catalog takes in changes, and keeps the sessions that did not change", async () => {
  const home = makeHome();
  const [first] = writeSessions(home, [[prompt("one")], [prompt("two")]]);
  const { catalog } = await openTestHistory(home);
  catalog.update();
  const [, kept] = catalog.trees;
  expect(catalog.update()).toBe(false);
  rmSync(first);
  writeSession(home, [prompt("three")], { id: sessionId(3), at: "2026-04-01T00:00:00Z" });
  await openTestHistory(home);
  expect(catalog.update()).toBe(true);
  expect(catalog.trees.map(({ session }) => session.title)).toEqual(["three", "two"]);
  expect(catalog.trees[1]).toBe(kept);
});

test("an old session that is taken up again is indexed whole, and from then on by its appends", async () => {
  const home = makeHome();
  const rows = linkRows(turns((n) => [prompt(`question ${n}`), reply(`answer ${n}`)]));
  utimesSync(home.write(getSessionFile(), rows.slice(0, 2)), 1e9, 1e9);
  const rowAfter = async (more) => {
    home.append(getSessionFile(), more);
    return (await openTestHistory(home)).catalog.sessions[0].row;
  };
  const first = (await openTestHistory(home)).catalog.sessions[0].row;
  const [second, third] = [await rowAfter(rows.slice(2, 4)), await rowAfter(rows.slice(4))];
  expect([second === first, third === second]).toEqual([false, true]);
  expect(dumpIndex(await openTestHistory(home))).toEqual(dumpIndex(await openTestHistory(home, { name: "whole" })));
});
