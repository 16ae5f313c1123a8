import { appendFileSync } from "node:fs";
import { expect, test } from "vitest";
import { linkRows, sessionId } from "../support/claude-rows.ts";
import {
  CHECK_QUERY,
  expectWholeVault,
  fill,
  findIndexFile,
  makeNoise,
  overwrite,
  runCheckQueryOnNewIndex,
  turn,
} from "../support/faults.ts";
import { makeHome, toJsonLines } from "../support/home.ts";

const OTHERS = [
  ["sync"],
  ["sync", "--full"],
  ["search", "-a", "walrus"],
  ["show", sessionId(3)],
  ["mark", sessionId(1), "--pin"],
  ["mark", sessionId(2), "--pin"],
];

test("eight processes at once all succeed: with no index, with news, and with a damaged index", async () => {
  const home = makeHome();
  const paths = fill(home, 40, 200);
  const grow = () => {
    for (const [i, path] of paths.entries())
      appendFileSync(path, toJsonLines(linkRows(turn(100 + i), { id: sessionId(i + 1), at: "2026-03-11T10:00:00Z" })));
  };
  for (const prepare of [() => {}, grow, () => overwrite(findIndexFile(home), 0, makeNoise(100))]) {
    prepare();
    const runs = await Promise.all([CHECK_QUERY, CHECK_QUERY, ...OTHERS].map((args) => home.run(args)));
    const complaints = runs.map(({ exitCode, stderr }) => [
      exitCode,
      stderr.replace(/^(ah keeps copies|Pinned).*/gm, "").trim(),
    ]);
    expect(complaints).toEqual(runs.map(() => [0, ""]));
    const clean = await runCheckQueryOnNewIndex(home);
    expect([runs[0].stdout, runs[1].stdout]).toEqual([clean, clean]);
    expectWholeVault(home, paths);
  }
  expect((await home.json(["log", "-a", "-o", "pinned"])).filter(({ pinned }) => pinned)).toHaveLength(2);
});
