import { readdirSync, readFileSync, renameSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { getSessionFile, linkRows, prompt, reply, sessionId, writeSession } from "../support/claude-rows.ts";
import { dumpIndex, openTestHistory, writeSessions } from "../support/history.ts";
import { makeHome } from "../support/home.ts";

const talk = (text) => [prompt(text), reply("Done.")];
const inventories = (folder) => readdirSync(folder).filter((name) => name.includes(".seen-"));

function largeHome() {
  const home = makeHome();
  const paths = writeSessions(
    home,
    Array.from({ length: 200 }, (_, i) => talk(`task ${i}`)),
  );
  writeSession(home, talk("look round"), { id: sessionId(2), agentId: "a1" });
  return { ...home, paths };
}

/** Refreshes as if the files had been written a while ago. */
async function settled(home) {
  await sleep(20);
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 5000 });
  onTestFinished(() => vi.useRealTimers());
  await openTestHistory(home, { brief: true });
  const { refreshed } = await openTestHistory(home, { brief: true });
  return refreshed.unchanged.map(({ root }) => root.agent);
}

test("every kind of change gets past an inventory", async () => {
  const home = largeHome();
  const [first, second, third, fourth, fifth] = home.paths;
  const changes = {
    appended: () => home.append(getSessionFile(), linkRows(talk("more"))),
    "rewritten at the same size and time": () => {
      writeFileSync(third, readFileSync(third, "utf8").replace("task", "job "));
      utimesSync(third, 1e9, 1e9);
    },
    deleted: () => rmSync(fourth),
    added: () => writeSession(home, talk("new"), { id: sessionId(900) }),
    "added in a new project": () => writeSession(home, talk("new"), { id: sessionId(901), cwd: "/work/other" }),
    "a first subagent": () => writeSession(home, talk("sub"), { id: sessionId(1), agentId: "b1" }),
    "another subagent": () => writeSession(home, talk("sub"), { id: sessionId(2), agentId: "b2" }),
    "a title file": () => writeFileSync(join(second.slice(0, -6), "custom-title.json"), '{"customTitle":"Named"}'),
    moved: () => renameSync(fifth, join(dirname(dirname(first)), "-work-other", `${sessionId(5)}.jsonl`)),
  };
  for (const [name, change] of Object.entries(changes)) {
    expect(await settled(home), name).toEqual(["claude"]);
    change();
    const history = await openTestHistory(home, { brief: true });
    expect(history.refreshed.read + history.refreshed.removed, name).toBe(1);
  }
  expect(dumpIndex(await openTestHistory(home, { brief: true }))).toEqual(
    dumpIndex(await openTestHistory(home, { name: "whole" })),
  );
});

test("files written a moment ago get no inventory, since a second change could leave the same time", async () => {
  const home = largeHome();
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() });
  onTestFinished(() => vi.useRealTimers());
  await openTestHistory(home, { brief: true });
  expect(inventories(home.folder("indexes"))).toEqual([]);
});

test("an inventory that is damaged, or outlives its index, is passed over", async () => {
  const home = largeHome();
  await settled(home);
  const path = join(home.folder("indexes"), inventories(home.folder("indexes"))[0]);
  const whole = readFileSync(path);
  writeFileSync(path.replace("index.db", "other.db"), whole);
  expect((await openTestHistory(home, { name: "other", brief: true })).refreshed.read).toBe(201);
  writeFileSync(path, whole.subarray(0, 500));
  expect((await openTestHistory(home, { brief: true })).refreshed.unchanged).toEqual([]);
  expect(await settled(home)).toEqual(["claude"]);
});

test("commands that go by an inventory still keep what is about to be deleted, and follow forgetting", async () => {
  const home = largeHome();
  utimesSync(home.paths[0], 1e9, 1e9);
  home.write(".ahrc", "[vault]\nenabled = false\n");
  await sleep(2100);
  const count = async () => (await home.json(["log", "-a", "-n", "0"])).length;
  expect(await count()).toBe(200);
  expect(inventories(join(home.path, ".cache/ah"))).toHaveLength(1);

  home.write(".ahrc", "");
  await count();
  rmSync(home.paths[0]);
  expect(await count()).toBe(200);

  await home.run(["forget", sessionId(7), "--yes"]);
  await sleep(2100);
  expect(await count()).toBe(199);
  await home.run(["forget", "--undo", sessionId(7)]);
  expect(await count()).toBe(200);
});

test("inventories that nobody has written for a week are removed, with what a killed writer left", async () => {
  const home = largeHome();
  await settled(home);
  const current = inventories(home.folder("indexes"));
  for (const name of ["index.db.seen-gone", "index.db.seen-gone.123", "index-other.db.seen-1"])
    utimesSync(home.write(`indexes/${name}`, "paths"), 1e9, 1e9);
  await openTestHistory(home, { full: true });
  expect(inventories(home.folder("indexes"))).toEqual(current);
});
