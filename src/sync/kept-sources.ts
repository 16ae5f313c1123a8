/** Lists and reads the sessions that exist only in the vault. */

import { lstatSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import type { Recorder, Source } from "../agents/agent.ts";
import { readSource } from "../agents/read-source.ts";
import { agentOf, type Root } from "../agents/roots.ts";
import type { Disk } from "../agents/shared/tracked-fs.ts";
import { isWithin } from "../model/paths.ts";
import type { Index } from "../store/database.ts";
import { knownSources } from "../store/sources.ts";
import { readManifest, sizeOf } from "../vault/manifest.ts";
import { manifestPath, nameOf, shelfOf, shelvedNames } from "../vault/paths.ts";
import { mirrored, unpackFile } from "../vault/unpack.ts";
import { findCurrentCopy } from "../vault/versions.ts";
import { playTape } from "./event-log.ts";
import { withScratch } from "./scratch.ts";

const KEPT = "kept ";

export const isKept = (source: Source) => source.fingerprint.startsWith(KEPT);

function sourceIn(manifest: string, stamp: string): Source {
  const { key, copies } = readManifest(manifest);
  const copy = findCurrentCopy(manifest, copies);
  return { key, path: copy.path, fingerprint: KEPT + stamp, size: sizeOf(copy), modifiedAt: copy.modifiedAt };
}

function isAbsent(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) === undefined;
  } catch {
    return false;
  }
}

/** Counts the `live` sessions of a root that have a backup, and names the backups that have no live session. */
export function shelfCensus(root: Root, live: readonly Source[], disk: Disk): { shelved: number; missing: string[] } {
  const shelf = shelfOf(root);
  const changed = disk.folderChangeTime(shelf);
  const count = () => {
    const names = shelvedNames(shelf);
    let shelved = 0;
    for (const { key } of live) if (names.delete(nameOf(key))) shelved += 1;
    return { shelved, missing: [...names] };
  };
  // Listing the backup folder and naming every key would take a tenth of a short command's time.
  const stamp = () => `${changed} ${live.length} ${crc32(live.map(({ key }) => key).join("\n"))}`;
  return (changed !== undefined && disk.recall(shelf, stamp(), count)) || { shelved: 0, missing: [] };
}

export function keptSources(
  index: Index,
  root: Root,
  missing: readonly string[],
  live: readonly Source[],
  disk: Disk,
): Source[] {
  if (missing.length === 0) return [];
  const paths = new Set(live.map(({ path }) => path));
  // Files in a temporarily unreadable folder have not been deleted, so the index keeps its rows for them.
  // If the index has no rows, the backup is all that can be shown.
  const unreadable = disk.failures.filter(({ path }) => !isAbsent(path));
  const indexed = unreadable.length > 0 ? knownSources(index, root) : undefined;
  const isWaitedFor = ({ key, path }: Source) =>
    indexed?.has(key) && unreadable.some((failure) => isWithin(path, failure.path));
  const shelf = shelfOf(root);
  return missing
    .map((name) => join(shelf, `${name}.json`))
    .flatMap((manifest) => disk.remember(manifest, (file) => sourceIn(manifest, file.fingerprint)) ?? [])
    .filter((source) => !paths.has(source.path) && !isWaitedFor(source));
}

/** The folder that a session had when it was copied. The index file that named it may be gone since. */
export function keptFolder(root: Root, key: string): string | undefined {
  try {
    return readManifest(manifestPath(root, key)).copies.findLast(({ known }) => known.cwd)?.known.cwd;
  } catch {
    return undefined;
  }
}

/** Restores a backup to a scratch folder and runs the agent's reader on it. Returns the source as it was when backed up. */
export function readKept(root: Root, key: string, out: Recorder, indexPath: string): Source {
  const manifest = manifestPath(root, key);
  const copy = findCurrentCopy(manifest, readManifest(manifest).copies);
  const { path, modifiedAt, known, facts } = copy;
  // A reader may take these facts from files that many sessions share, which are not backed up.
  const source = {
    key,
    path,
    fingerprint: "",
    size: sizeOf(copy),
    modifiedAt,
    facts: { ...facts, id: known.id, parentId: known.parentId, cwd: known.cwd },
  };
  withScratch(indexPath, (folder) => {
    const placed = (original: string) => mirrored(folder, original);
    for (const file of copy.files) unpackFile(manifest, file, placed(file.path), { durable: false });
    out.facts(known);
    if (copy.exported) playTape(placed(path), out);
    else readSource(agentOf(root), { ...source, facts, path: placed(path), others: copy.others.map(placed) }, out);
  });
  return source;
}
