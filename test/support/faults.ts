/** Checks of the invariants that must hold after any fault. */
import { closeSync, openSync, readdirSync, readFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { drawBase64 } from "../../bench/history/random.js";
import { readBackupBytes } from "../../src/vault/content.ts";
import { listPacks, readManifest } from "../../src/vault/manifest.ts";
import { getPackPath } from "../../src/vault/paths.ts";
import { findCurrentCopy } from "../../src/vault/versions.ts";
import { bash, prompt, reply } from "./claude-rows.ts";
import { writeSessions } from "./history.ts";
import { listFilesUnder, VAULT } from "./vault.ts";

export const makeNoise = (length) => Buffer.from(drawBase64(length), "base64");

export function overwrite(path, at, bytes) {
  const file = openSync(path, "r+");
  writeSync(file, bytes, 0, bytes.length, at);
  closeSync(file);
}

export function findIndexFile(home) {
  const cache = join(home.path, ".cache/ah");
  return join(cache, readdirSync(cache).find((name) => name.endsWith(".db")) ?? "none");
}

export function turn(n, lines = 10) {
  const log = Array.from({ length: lines }, (_, line) => `line ${line * n} of a build log`).join("\n");
  return [prompt(`task ${n}`), ...bash(`make part${n}`, `${log}\nwalrus ${n}`), reply(`done ${n}`)];
}

/** Returns the paths of the sessions. */
export const fill = (home, count, lines) =>
  writeSessions(
    home,
    Array.from({ length: count }, (_, n) => turn(n, lines)),
  );

/** This query reads the index's tables, its Bloom filters and its text. */
export const CHECK_QUERY =
  "log -a -n 0 -o id,title,turns,tool_calls,output_tokens,last_prompt,kept -q walrus --json".split(" ");

export async function runCheckQuery(home, env = {}) {
  const { exitCode, stdout, stderr } = await home.run(CHECK_QUERY, { env });
  expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: "" });
  expect(stdout).not.toBe("");
  return stdout;
}

let rebuilds = 0;
export const runCheckQueryOnNewIndex = (home) =>
  runCheckQuery(home, { XDG_CACHE_HOME: home.folder(`cache-${++rebuilds}`) });

/** Returns, by transcript path, the bytes of every backup copy and of the one that would be restored. */
export function readBackups(home) {
  const files = listFilesUnder(home.folder(`${VAULT}/sessions`));
  const strays = new Set(files);
  const kept = new Map();
  for (const manifest of files.filter((path) => path.endsWith(".json"))) {
    const { copies } = readManifest(manifest);
    const readBytes = (copy) => Buffer.concat([...readBackupBytes(manifest, copy.files[0])]);
    kept.set(copies[0].path, { copies: copies.map(readBytes), restored: readBytes(findCurrentCopy(manifest, copies)) });
    strays.delete(manifest);
    for (const pack of listPacks(copies)) strays.delete(getPackPath(manifest, pack));
  }
  return { kept, strays: [...strays] };
}

/** The vault holds these files byte for byte, and nothing else. */
export function expectWholeVault(home, paths) {
  const { kept, strays } = readBackups(home);
  expect(paths.filter((path) => !kept.get(path)?.restored.equals(readFileSync(path)))).toEqual([]);
  expect({ count: kept.size, strays }).toEqual({ count: paths.length, strays: [] });
}
