import { existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { takeLock } from "../../src/runtime/lock.ts";
import { takeBackupLock } from "../../src/sync/backup-schedule.ts";
import { getSessionFile, linkRows, prompt, sessionId, writeSession } from "../support/claude-rows.ts";
import { findIndexFile } from "../support/faults.ts";
import { makeHome } from "../support/home.ts";
import { decompressPack, listFilesUnder, VAULT } from "../support/vault.ts";

const makeBackedUpHome = () => makeHome({ env: { AH_BACKGROUND_BACKUP: undefined } });
const findLastStart = (home) =>
  statSync(join(home.path, ".cache/ah/backup-started"), { throwIfNoEntry: false })?.mtimeMs;

/** Waits until the vault holds these files and the backup has ended. */
const waitForBackup = (home, paths) =>
  vi.waitFor(() => {
    const packs = listFilesUnder(join(home.path, VAULT)).filter((path) => path.endsWith(".pack"));
    expect(packs.map((pack) => String(decompressPack(pack))).sort()).toEqual(
      paths.map((path) => readFileSync(path, "utf8")).sort(),
    );
    const release = takeBackupLock(findIndexFile(home));
    expect(release).not.toBeNull();
    release();
  }, 90_000);

test("a command, even one that fails, starts a backup for a new session but not for an append", async () => {
  const home = makeBackedUpHome();
  const first = writeSession(home, [prompt("first")]);
  expect(await home.run(["show", "nosuchsession"])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("ah keeps copies"),
  });
  await waitForBackup(home, [first]);
  const started = findLastStart(home);
  home.append(getSessionFile(), linkRows([prompt("more")]));
  await home.run(["log", "-a"]);
  expect(findLastStart(home)).toBe(started);
  const second = writeSession(home, [prompt("second")], { id: sessionId(2) });
  expect((await home.run(["log", "-a"])).stderr).toBe("");
  await waitForBackup(home, [first, second]);
});

test("no backup starts when all is copied, or while another runs", async () => {
  const home = makeBackedUpHome();
  writeSession(home, [prompt("first")]);
  await home.run(["sync"]);
  await home.run(["log", "-a"]);
  const release = takeBackupLock(findIndexFile(home));
  writeSession(home, [prompt("second")], { id: sessionId(2) });
  await home.run(["log", "-a"]);
  release();
  expect(findLastStart(home)).toBeUndefined();
});

test("no backup starts with the vault off", async () => {
  const home = makeBackedUpHome();
  home.write(".ahrc", "[vault]\nenabled = false");
  writeSession(home, [prompt("first")]);
  await home.run(["log", "-a"]);
  expect([findLastStart(home), existsSync(join(home.path, VAULT))]).toEqual([undefined, false]);
});

test("a backup ends when its cache is removed, even while it waits for the vault", async () => {
  const home = makeBackedUpHome();
  writeSession(home, [prompt("first")]);
  const releaseVault = takeLock(join(home.path, VAULT, "sessions"));
  await home.run(["log", "-a"]);
  await vi.waitFor(() => expect(existsSync(join(home.path, VAULT, "vault.json"))).toBe(true), 30_000);
  rmSync(findIndexFile(home));
  const release = await vi.waitUntil(() => takeBackupLock(findIndexFile(home)), 30_000);
  release();
  releaseVault();
  expect([existsSync(findIndexFile(home)), existsSync(join(home.path, VAULT, "sessions"))]).toEqual([false, false]);
});
