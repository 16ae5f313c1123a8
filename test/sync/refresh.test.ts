import { readFileSync, renameSync, rmSync, statSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { refresh } from "../../src/sync/refresh.ts";
import {
  bash,
  customTitle,
  edit,
  linkRows,
  prompt,
  reply,
  sessionFile,
  sessionId,
  thinking,
  writeSession,
} from "../support/claude-rows.ts";
import * as codex from "../support/codex-rows.ts";
import { ask, contentsOf, openHistory, writeSessions } from "../support/history.ts";
import { jsonLines, makeHome } from "../support/home.ts";

const long = "a line of output\n".repeat(700);
const turns = (make) => [0, 1, 2].flatMap(make);

test.each([
  {
    agent: "Claude Code",
    file: sessionFile(),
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
    file: codex.rolloutPath(),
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
  const bytes = Buffer.from(jsonLines(rows));
  const ends = [...bytes.keys()].filter((at) => bytes[at - 1] === 10);
  const cuts = fc.array(fc.oneof(fc.nat(bytes.length), fc.constantFrom(...ends)), { minLength: 1, maxLength: 8 });
  await fc.assert(
    fc.asyncProperty(cuts, async (places) => {
      const home = makeHome();
      home.write(file, "");
      let at = 0;
      for (const end of [...places.toSorted((a, b) => a - b), bytes.length]) {
        home.append(file, bytes.subarray(at, end));
        await openHistory(home);
        at = end;
      }
      const whole = contentsOf(await openHistory(home, { name: "whole" }));
      expect(whole[0].session.promptCount).toBe(3);
      expect(contentsOf(await openHistory(home))).toEqual(whole);
    }),
    { seed: 4, numRuns: 15 },
  );
});

test("with nothing changed, nothing is read; an append builds on what is there", async () => {
  const home = makeHome();
  writeSession(home, [prompt("first")]);
  const { row } = (await openHistory(home)).catalog.sessions[0];
  expect((await openHistory(home)).refreshed.read).toBe(0);
  home.append(sessionFile(), linkRows([{ ...reply("second"), parentUuid: undefined }]));
  const history = await openHistory(home);
  expect(history.catalog.sessions[0].row).toBe(row);
  expect(ask(history, "first second").numbers).toEqual([1]);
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
  await openHistory(home);
  change(path);
  const history = await openHistory(home);
  expect(ask(history, "'walrus").numbers).toEqual([]);
  expect(ask(history, found ?? "").numbers).toEqual(found ? [1] : []);
  expect(contentsOf(history)).toEqual(contentsOf(await openHistory(home, { name: "clean" })));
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
    await openHistory(home);
  }
  const counts = async () =>
    (await openHistory(home)).catalog.sessions.map((each) => [each.promptCount, each.outputTokens]);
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
  home.write(sessionFile(), "");
  const { index, roots } = await openHistory(home);
  for (const row of rows) {
    home.append(sessionFile(), [row]);
    await refresh(index, roots);
  }
  const whole = await openHistory(home, { name: "whole" });
  // The word index keeps a few segments that it has not merged yet.
  expect(index.value("PRAGMA page_count")).toBeLessThan(whole.index.value("PRAGMA page_count") + 32);
});

test("an open catalog takes in changes, and keeps the sessions that did not change", async () => {
  const home = makeHome();
  const [first] = writeSessions(home, [[prompt("one")], [prompt("two")]]);
  const { catalog } = await openHistory(home);
  catalog.update();
  const [, kept] = catalog.families;
  expect(catalog.update()).toBe(false);
  rmSync(first);
  writeSession(home, [prompt("three")], { id: sessionId(3), at: "2026-04-01T00:00:00Z" });
  await openHistory(home);
  expect(catalog.update()).toBe(true);
  expect(catalog.families.map(({ session }) => session.title)).toEqual(["three", "two"]);
  expect(catalog.families[1]).toBe(kept);
});

test("an old session that is taken up again is indexed whole, and from then on by its appends", async () => {
  const home = makeHome();
  const rows = linkRows(turns((n) => [prompt(`question ${n}`), reply(`answer ${n}`)]));
  utimesSync(home.write(sessionFile(), rows.slice(0, 2)), 1e9, 1e9);
  const rowAfter = async (more) => {
    home.append(sessionFile(), more);
    return (await openHistory(home)).catalog.sessions[0].row;
  };
  const first = (await openHistory(home)).catalog.sessions[0].row;
  const [second, third] = [await rowAfter(rows.slice(2, 4)), await rowAfter(rows.slice(4))];
  expect([second === first, third === second]).toEqual([false, true]);
  expect(contentsOf(await openHistory(home))).toEqual(contentsOf(await openHistory(home, { name: "whole" })));
});
