import fs, { appendFileSync, copyFileSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { drawInt, seedRandom } from "../../bench/history/random.js";
import { listRoots } from "../../src/agents/roots.ts";
import { NO_SETTINGS } from "../../src/config/settings.ts";
import { openDatabase } from "../../src/runtime/sqlite.ts";
import { History } from "../../src/search/history.ts";
import { removeIndex } from "../../src/store/location.ts";
import { withIndex } from "../../src/sync/open-index.ts";
import { refreshIndex } from "../../src/sync/refresh.ts";
import { browse, makeBrowserHistory } from "../support/browser.ts";
import { linkRows, prompt, sessionId, writeSession } from "../support/claude-rows.ts";
import { expectWholeVault, fill, findIndexFile, makeNoise, overwrite, runCheckQuery, turn } from "../support/faults.ts";
import { dumpIndex, runTestQuery } from "../support/history.ts";
import { makeHome, toJsonLines } from "../support/home.ts";

const PAGE = 4096;
beforeEach(() => seedRandom(3));

function fromVersion(number) {
  return (path) => {
    rmSync(path);
    openDatabase(path, {}).exec(`CREATE TABLE sources (name); PRAGMA user_version = ${number}`).close();
  };
}

const DAMAGE = {
  emptied: (path) => truncateSync(path, 0),
  "cut in half": (path) => truncateSync(path, statSync(path).size / 2),
  "short of its last bytes": (path) => truncateSync(path, statSync(path).size - 300),
  "noise in the header": (path) => overwrite(path, 16, makeNoise(84)),
  "marked as of a later SQLite": (path) => overwrite(path, 18, Buffer.from([9])),
  "noise in the middle": (path) => overwrite(path, 3 * PAGE, makeNoise(10 * PAGE)),
  "changed in its text alone": (path) =>
    writeFileSync(path, readFileSync(path, "latin1").replaceAll("task", "tusk"), "latin1"),
  "beside a log of noise": (path) => {
    for (const ending of ["-wal", "-shm"]) writeFileSync(path + ending, makeNoise(8 * PAGE));
  },
  "beside a lock of noise": (path) => {
    writeFileSync(`${path}.lock`, makeNoise(PAGE));
    truncateSync(path, PAGE);
  },
  "of a later version": fromVersion(2),
  "of another schema": fromVersion(1),
};

test("whatever happened to the index, a command answers as before, without a word", async () => {
  const home = makeHome();
  const paths = fill(home, 5, 50);
  await home.run(["sync"]);
  const before = await runCheckQuery(home);
  for (const [name, damage] of Object.entries(DAMAGE)) {
    damage(findIndexFile(home));
    expect(await runCheckQuery(home), name).toBe(before);
  }
  expectWholeVault(home, paths);
});

/** All that the index at a path says, once it is current. */
function answersFrom(home, path) {
  return withIndex(path, async (index) => {
    const { failures } = await refreshIndex(index, listRoots(home.host, NO_SETTINGS));
    const history = new History({ host: home.host, settings: NO_SETTINGS }, index);
    const found = ["walrus", "build log", "make part2"].map((words) => runTestQuery(history, words).numbers);
    return { failures, found, contents: dumpIndex(history) };
  });
}

test("noise in any one page is noticed, also in an index that was never closed", async () => {
  const home = makeHome({ fixture: "gemini" });
  const [first] = fill(home, 3, 1500);
  const good = `${home.folder("good")}/index.db`;
  await answersFrom(home, good);
  appendFileSync(first, toJsonLines(linkRows(turn(7))));
  const clean = await answersFrom(home, `${home.folder("clean")}/index.db`);
  for (let at = 0; at < statSync(good).size; at += PAGE) {
    const path = `${home.folder(`page-${at}`)}/index.db`;
    copyFileSync(good, path);
    overwrite(path, at, makeNoise(PAGE));
    expect.soft(await answersFrom(home, path), `page ${at / PAGE}`).toEqual(clean);
  }
});

test("an index that another process throws away while it is being opened is built again", async () => {
  const home = makeHome();
  fill(home, 2, 10);
  const path = `${home.folder("cache")}/index.db`;
  const clean = await answersFrom(home, path);
  const real = fs.statSync;
  onTestFinished(() => {
    vi.restoreAllMocks();
    syncBuiltinESMExports();
  });
  let left = 0;
  vi.spyOn(fs, "statSync").mockImplementation((name, options) => {
    if (name === path && --left === 0) removeIndex(path);
    return real(name, options);
  });
  syncBuiltinESMExports();
  for (let n = 1; left <= 0; n++) {
    await answersFrom(home, path);
    left = n;
    expect(await answersFrom(home, path), `moment ${n}`).toEqual(clean);
  }
});

test("noise in the log that a crash left, before or after a checkpoint, changes no answer", async () => {
  const home = makeHome();
  const live = `${home.folder("live")}/index.db`;
  await answersFrom(home, live);
  // While this is open, the log stays.
  const holder = openDatabase(live, {});
  holder.pragma("user_version");
  for (let n = 1; n <= 6; n++) {
    writeSession(home, turn(n, 300), { id: sessionId(n) });
    appendFileSync(
      home.write(`.claude/projects/-work-app/${sessionId(1)}.jsonl`, "", { flag: "a" }),
      toJsonLines(linkRows(turn(10 + n))),
    );
    await answersFrom(home, live);
  }
  const clean = await answersFrom(home, `${home.folder("clean")}/index.db`);
  for (let round = 0; round < 30; round++) {
    if (round === 10) holder.pragma("wal_checkpoint(PASSIVE)");
    const path = `${home.folder(`crash-${round}`)}/index.db`;
    for (const ending of ["", "-wal"]) copyFileSync(live + ending, path + ending);
    overwrite(`${path}-wal`, drawInt(0, statSync(`${path}-wal`).size - 500), makeNoise(500));
    expect.soft(await answersFrom(home, path), `round ${round}`).toEqual(clean);
  }
  holder.close();
});

test.each(["noise in the middle", "of another schema"])("the browser opens on an index that is %s", async (name) => {
  const home = makeBrowserHistory();
  await home.run(["sync"]);
  DAMAGE[name](findIndexFile(home));
  const pty = await browse(home);
  pty.type("ECONNREFUSED");
  await pty.waitFor((screen) => screen.includes("Fix red tests") && !screen.includes("Login should"));
});

test.each(["cut in half", "noise in the middle"])("the browser goes on when its index is %s under it", async (name) => {
  const home = makeBrowserHistory();
  await home.run(["sync"]);
  const pty = await browse(home);
  DAMAGE[name](findIndexFile(home));
  writeSession(home, [prompt("ECONNREFUSED again")], { id: sessionId(3), cwd: home.shop });
  pty.type("ECONNREFUSED");
  await pty.waitFor(
    (screen) =>
      ["Fix red tests", "ECONNREFUSED again"].every((title) => screen.includes(title)) &&
      !screen.includes("Login should"),
  );
});
