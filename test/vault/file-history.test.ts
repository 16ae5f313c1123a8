import { existsSync, readFileSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { prompt, reply, sessionId, writeSession } from "../support/claude-rows.ts";
import { makeHome } from "../support/home.ts";
import { findFilesContaining } from "../support/vault.ts";

const ID = sessionId(1);
const TURN = [prompt("go"), reply("done")];
const writeBackup = (home, name, text) => home.write(`.claude/file-history/${ID}/${name}`, text);

test("file history is restored and forgotten with its session, and a link is not followed", async () => {
  const home = makeHome();
  writeSession(home, TURN);
  const path = writeBackup(home, "aa@v1", "zebra before");
  symlinkSync(home.write("key", "okapi"), `${path}-link`);
  await home.run(["sync"]);
  rmSync(join(home.path, ".claude"), { recursive: true });
  await home.json(["vault", "restore", ID]);
  expect([readFileSync(path, "utf8"), existsSync(`${path}-link`)]).toEqual(["zebra before", false]);
  await home.json(["forget", ID, "--yes"]);
  expect(findFilesContaining(home, "zebra")).toEqual([]);
});

test("a late copy is kept by any command, and by sync however many sessions are newer", async () => {
  const home = makeHome();
  const nearDeletion = new Date(Date.now() - 28 * 86_400_000);
  utimesSync(writeSession(home, TURN), nearDeletion, nearDeletion);
  await home.run(["sync"]);
  writeBackup(home, "aa@v1", "zebra");
  await home.run(["log", "-a"]);
  expect(findFilesContaining(home, "zebra")).toHaveLength(1);
  for (let n = 2; n < 30; n++) writeSession(home, TURN, { id: sessionId(n) });
  await home.run(["sync"]);
  writeBackup(home, "bb@v2", "okapi");
  await home.run(["sync"]);
  expect(findFilesContaining(home, "okapi")).toHaveLength(1);
  expect(await home.json(["vault", "inspect", ID])).toMatchObject([{ state: "whole", prompts: 1 }]);
});

test("pruning drops a copy that was deleted, unless its session is gone too", async () => {
  const home = makeHome();
  writeSession(home, TURN);
  const [secret] = [writeBackup(home, "aa@v1", "zebra"), writeBackup(home, "bb@v1", "okapi")];
  await home.run(["sync"]);
  rmSync(secret);
  await home.json(["vault", "prune", ID]);
  rmSync(join(home.path, ".claude"), { recursive: true });
  await home.json(["vault", "prune", ID]);
  expect([findFilesContaining(home, "zebra").length, findFilesContaining(home, "okapi").length]).toEqual([0, 1]);
});

test("a copy of a file in an excluded folder is not kept, nor one that could be", async () => {
  const home = makeHome();
  const [cwd, excluded] = [home.folder("shop"), home.folder("private")];
  home.write(".ahrc", `[vault]\nexclude = [${JSON.stringify(excluded)}]\n`);
  const trackedFileBackups = {
    "cart.js": { backupFileName: "open", realParentDir: cwd },
    "../private/key": { backupFileName: "relative" },
  };
  const path = writeSession(home, TURN, { cwd });
  home.append(path.slice(home.path.length), [
    { type: "file-history-snapshot", snapshot: { trackedFileBackups } },
    {
      type: "file-history-delta",
      trackingPath: "a/key",
      backup: { backupFileName: "linked", realParentDir: excluded },
    },
  ]);
  const names = ["open", "relative", "linked", "unknown"];
  for (const name of names) writeBackup(home, name, `zebra-${name}`);
  await home.run(["sync"]);
  expect(names.filter((name) => findFilesContaining(home, `zebra-${name}`).length > 0)).toEqual(["open"]);
});
