import { createHash } from "node:crypto";
import { readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readRange } from "../../src/vault/byte-source.ts";
import { applyDelta, encodeDelta } from "../../src/vault/delta.ts";
import { readManifest } from "../../src/vault/manifest.ts";
import { getPackPath } from "../../src/vault/paths.ts";
import { getSessionFile, linkRows, prompt, sessionId, writeSession } from "../support/claude-rows.ts";
import { readBackups } from "../support/faults.ts";
import { makeHome } from "../support/home.ts";
import { findFilesContaining, listFilesUnder, sumBytesUnder, VAULT } from "../support/vault.ts";

const ID = sessionId(1);
const makeNoise = (seed, outputLength) => createHash("shake128", { outputLength }).update(String(seed)).digest();
const toSource = (bytes) => ({ size: bytes.length, readSome: (at, length) => bytes.subarray(at, at + length) });
const findManifest = (home) =>
  listFilesUnder(join(home.path, VAULT, "sessions")).find((path) => path.endsWith(".json"));
const readFormat = (home) => JSON.parse(readFileSync(join(home.path, VAULT, "vault.json"), "utf8")).format;

test("a delta gives the file back, and holds little more than what was edited", () => {
  for (let seed = 0; seed < 60; seed++) {
    const dice = makeNoise(`dice ${seed}`, 256);
    const base = makeNoise(seed, seed === 0 ? 13_000_000 : dice.readUInt16LE(0) >> (seed % 12));
    let file = base;
    for (let edit = 1; edit <= 5; edit++) {
      const at = dice.readUInt32LE(8 * edit) % (file.length + 1);
      const removed = seed === 0 && edit === 1 ? 5_000_000 : dice[8 * edit + 4];
      const added = makeNoise(`${seed} ${edit}`, 1 + dice[8 * edit + 5]);
      file = Buffer.concat([file.subarray(0, at), added, file.subarray(at + removed)]);
    }
    const delta = Buffer.concat([...encodeDelta(toSource(file), toSource(base))]);
    const applied = applyDelta(toSource(delta), toSource(base), file.length);
    expect(readRange(applied, 0, file.length).equals(file), `seed ${seed}`).toBe(true);
    expect(delta.length, `seed ${seed}`).toBeLessThan(2500);
  }
});

/** The first `scrubbed` of its four secrets are gone. */
function writeVersion(home, scrubbed) {
  const rows = [0, 1, 2, 3].flatMap((i) => [
    prompt(makeNoise(i, 50_000).toString("base64")),
    prompt(i < scrubbed ? "gone" : `zebrasecret${i}`),
  ]);
  return writeSession(home, [...rows, prompt("end")]);
}

async function keepVersions(home, count) {
  const versions = [];
  for (let scrubbed = 0; scrubbed < count; scrubbed++) {
    versions.push(readFileSync(writeVersion(home, scrubbed), "utf8"));
    expect((await home.run(["sync"])).exitCode).toBe(0);
    expect(readFormat(home)).toBe(scrubbed === 0 ? 1 : 2);
  }
  return versions;
}

function readVersions(home) {
  const { kept, strays } = readBackups(home);
  expect(strays).toEqual([]);
  return [...kept.values()][0].copies.map(String);
}

test("versions share their bytes, each is restored exactly, and pruning leaves none of their own text", async () => {
  const home = makeHome();
  const versions = await keepVersions(home, 5);
  expect(sumBytesUnder(join(home.path, VAULT))).toBeLessThan(230_000);
  expect(readVersions(home)).toEqual(versions);
  const [{ restored }] = await home.json(["vault", "restore", ID, "--copy", "1", "--to", "out"]);
  expect(readFileSync(restored, "utf8")).toBe(versions[0]);
  const manifest = findManifest(home);
  const [oldest] = readManifest(manifest).copies[0].files;
  // A process that is killed while it writes a delta leaves such a pack.
  writeFileSync(getPackPath(manifest, 99), readFileSync(getPackPath(manifest, oldest.pack)));
  await home.json(["vault", "prune", ID]);
  expect(findFilesContaining(home, "zebrasecret").filter((path) => path.endsWith(".pack"))).toEqual([]);
  expect(readVersions(home)).toEqual(versions.slice(-1));
});

test("earlier versions are whole again once their lost base is copied anew, also from a file that grew", async () => {
  const home = makeHome();
  const versions = await keepVersions(home, 3);
  const manifest = findManifest(home);
  rmSync(getPackPath(manifest, readManifest(manifest).copies[2].files[0].pack));
  expect((await home.json(["vault", "inspect", ID])).map(({ state }) => state)).toEqual(Array(3).fill("incomplete"));
  home.append(getSessionFile(), linkRows([prompt("more")]));
  const grown = readFileSync(join(home.path, getSessionFile()), "utf8");
  await home.run(["sync"]);
  expect(readVersions(home)).toEqual([...versions.slice(0, 2), grown]);
});

test("rewrites that keep all the text do not lengthen an earlier version's chain", async () => {
  const home = makeHome();
  const [first, second] = await keepVersions(home, 2);
  const path = join(home.path, getSessionFile());
  for (const padding of [" ", "  ", "   "]) {
    writeFileSync(path, second.replace("{", `{${padding}`));
    await home.run(["sync"]);
  }
  expect(readVersions(home)).toEqual([first, readFileSync(path, "utf8")]);
  expect(readManifest(findManifest(home)).copies[0].files[0].bases).toHaveLength(1);
});

test("pruning a session that was cut short and deleted keeps the longer copy, without its base", async () => {
  const home = makeHome();
  const [, scrubbed] = await keepVersions(home, 2);
  const path = join(home.path, getSessionFile());
  truncateSync(path, scrubbed.indexOf("\n", scrubbed.length / 2) + 1);
  await home.run(["sync"]);
  rmSync(path);
  expect(await home.json(["vault", "prune", ID])).toEqual([{ id: ID, pruned: 2 }]);
  expect(readVersions(home)).toEqual([scrubbed]);
  expect(findFilesContaining(home, "zebrasecret0").filter((each) => each.endsWith(".pack"))).toEqual([]);
});
