import { appendFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { drawInt, seedRandom } from "../../bench/history/random.js";
import { linkRows, sessionId } from "../support/claude-rows.ts";
import {
  expectWholeVault,
  fill,
  readBackups,
  runCheckQuery,
  runCheckQueryOnNewIndex,
  turn,
} from "../support/faults.ts";
import { makeHome, toJsonLines } from "../support/home.ts";
import { dropIndex, VAULT } from "../support/vault.ts";

/** Runs `ah sync`, which is killed at the nth call of these functions of `fs`, however fast the machine is. */
async function syncKilledAt(home, names, n, prelude = "") {
  const trap = home.write(
    "trap.cjs",
    `const fs = require("fs");
    ${prelude}
    let left = ${n};
    for (const name of ${JSON.stringify(names)}) {
      const real = fs[name];
      fs[name] = (...args) => (--left === 0 ? process.kill(process.pid, "SIGKILL") : real(...args));
    }`,
  );
  const { signal } = await home.run(["sync"], { env: { NODE_OPTIONS: `--require ${trap}` } });
  expect(signal).toBe("SIGKILL");
}

const WRITES = ["truncateSync", "writeFileSync", "fdatasyncSync", "renameSync"];

test("killed again and again while indexing, it ends with what a clean rebuild has", async () => {
  seedRandom(1);
  const home = makeHome();
  // Enough for several threads, so that the kill finds the others at any point of their work.
  const paths = fill(home, 160, 4000);
  for (let round = 0; round < 4; round++) await syncKilledAt(home, ["readSync"], drawInt(10, 50));
  expect(await home.run(["sync"])).toMatchObject({ exitCode: 0 });
  expect(await runCheckQuery(home)).toBe(await runCheckQueryOnNewIndex(home));
  expectWholeVault(home, paths);
});

test("killed while keeping first copies, appends and rewrites, it leaves whole copies and nothing else", async () => {
  seedRandom(2);
  const home = makeHome();
  const paths = fill(home, 24, 50);
  for (let round = 0; round < 4; round++) {
    await syncKilledAt(home, WRITES, 5 + round + 4 * drawInt(0, 3));
    for (const [path, { restored }] of readBackups(home).kept) expect(restored).toEqual(readFileSync(path));
  }
  await home.run(["sync"]);
  expectWholeVault(home, paths);

  const before = new Map(paths.map((path) => [path, readFileSync(path, "utf8")]));
  for (const [i, path] of paths.entries()) {
    const more = toJsonLines(linkRows(turn(100 + i), { id: sessionId(i + 1), at: "2026-03-11T10:00:00Z" }));
    if (i % 2) appendFileSync(path, more);
    else writeFileSync(path, `\n${before.get(path)}${more}`);
  }
  for (let round = 0; round < 5; round++) {
    await syncKilledAt(home, round < 4 ? WRITES : ["rmSync"], round < 4 ? 5 + round + 4 * drawInt(0, 2) : 3);
    for (const [path, { restored }] of readBackups(home).kept) {
      expect([before.get(path), readFileSync(path, "utf8")]).toContain(restored.toString());
    }
  }
  await home.run(["sync"]);
  expect(await runCheckQuery(home)).toBe(await runCheckQueryOnNewIndex(home));
  expectWholeVault(home, paths);

  const last = readFileSync(paths[0]);
  rmSync(join(home.path, ".claude/projects"), { recursive: true });
  dropIndex(home);
  await home.run(["vault", "restore", sessionId(1)]);
  expect(readFileSync(paths[0])).toEqual(last);
});

test("killed halfway through a long file while a deleted vault is filled again, it finishes that file later", async () => {
  const home = makeHome();
  const paths = fill(home, 1, 10);
  appendFileSync(paths[0], toJsonLines([{ type: "progress", data: "x".repeat(1 << 20) }]).repeat(10));
  await home.run(["sync"]);
  rmSync(join(home.path, VAULT), { recursive: true });
  // With a clock that races, each batch has time for one frame.
  const racing = "let now = 0; performance.now = () => (now += 1000);";
  await syncKilledAt(home, ["fdatasyncSync"], 2, racing);
  expect(readBackups(home).kept.get(paths[0]).restored.length).toBeLessThan(10 << 20);
  await home.run(["sync"]);
  expectWholeVault(home, paths);
});
