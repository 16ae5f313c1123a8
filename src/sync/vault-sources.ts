/** Lists and reads the sessions that exist only in the vault. */

import { lstatSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import type { Recorder, Source } from "../agents/agent.ts";
import { readSource } from "../agents/read-source.ts";
import { getAgent, type Root } from "../agents/roots.ts";
import type { TrackedFs } from "../agents/shared/tracked-fs.ts";
import { attempt } from "../model/attempt.ts";
import { isWithin } from "../model/paths.ts";
import type { Index } from "../store/database.ts";
import { readKnownSources } from "../store/sources.ts";
import { measureCopy, readManifest } from "../vault/manifest.ts";
import { getBackupFolder, getManifestPath, listBackupNames, toBackupName } from "../vault/paths.ts";
import { toMirrorPath, unpackFile } from "../vault/unpack.ts";
import { findCurrentCopy } from "../vault/versions.ts";
import { replayEventLog } from "./event-log.ts";
import { withScratch } from "./scratch.ts";

const KEPT = "kept ";

export const isVaultOnly = (source: Source) => source.fingerprint.startsWith(KEPT);

function readVaultSource(manifest: string, stamp: string): Source {
  const { key, copies } = readManifest(manifest);
  const copy = findCurrentCopy(manifest, copies);
  return { key, path: copy.path, fingerprint: KEPT + stamp, size: measureCopy(copy), modifiedAt: copy.modifiedAt };
}

const isAbsent = (path: string) => attempt(() => !lstatSync(path, { throwIfNoEntry: false }));

/** Counts the `live` sessions of a root that have a backup, and names the backups that have no live session. */
export function countBackups(root: Root, live: readonly Source[], disk: TrackedFs) {
  const backupFolder = getBackupFolder(root);
  const changed = disk.getFolderChangeTime(backupFolder);
  const count = () => {
    const names = listBackupNames(backupFolder);
    let backedUp = 0;
    for (const { key } of live) if (names.delete(toBackupName(key))) backedUp += 1;
    return { backedUp, missing: [...names] };
  };
  // Listing the backup folder and naming every key would take a tenth of a short command's time.
  const stamp = () => `${changed} ${live.length} ${crc32(live.map(({ key }) => key).join("\n"))}`;
  return (changed !== undefined && disk.recall(backupFolder, stamp(), count)) || { backedUp: 0, missing: [] };
}

export function listVaultOnlySources(
  index: Index,
  root: Root,
  missing: readonly string[],
  live: readonly Source[],
  disk: TrackedFs,
): Source[] {
  if (missing.length === 0) return [];
  const paths = new Set(live.map(({ path }) => path));
  // Files in a temporarily unreadable folder have not been deleted, so the index keeps its rows for them.
  // If the index has no rows, the backup is all that can be shown.
  const unreadable = disk.failures.filter(({ path }) => !isAbsent(path));
  const indexed = unreadable.length > 0 ? readKnownSources(index, root) : undefined;
  const isTemporarilyUnreadable = ({ key, path }: Source) =>
    indexed?.has(key) && unreadable.some((failure) => isWithin(path, failure.path));
  const backupFolder = getBackupFolder(root);
  return missing
    .map((name) => join(backupFolder, `${name}.json`))
    .flatMap((manifest) => disk.remember(manifest, (file) => readVaultSource(manifest, file.fingerprint)) ?? [])
    .filter((source) => !paths.has(source.path) && !isTemporarilyUnreadable(source));
}

/** The folder that a session had when it was copied. The index file that named it may be gone since. */
export function findBackedUpFolder(root: Root, key: string): string | undefined {
  return attempt(() => readManifest(getManifestPath(root, key)).copies.findLast(({ known }) => known.cwd)?.known.cwd);
}

/** Restores a backup to a scratch folder and runs the agent's reader on it. Returns the source as it was when backed up. */
export function readFromVault(root: Root, key: string, out: Recorder, indexPath: string): Source {
  const manifest = getManifestPath(root, key);
  const copy = findCurrentCopy(manifest, readManifest(manifest).copies);
  const { path, modifiedAt, known, facts } = copy;
  const source = { key, path, fingerprint: "", size: measureCopy(copy), modifiedAt, facts };
  withScratch(indexPath, (folder) => {
    const toScratchPath = (original: string) => toMirrorPath(folder, original);
    for (const file of copy.files) unpackFile(manifest, file, toScratchPath(file.path), { durable: false });
    out.facts(known);
    const unpacked = { ...source, path: toScratchPath(path), others: copy.others.map(toScratchPath) };
    if (copy.exported) replayEventLog(unpacked.path, out);
    else readSource(getAgent(root), unpacked, out);
  });
  // A reader may take these facts from files that many sessions share, which are not backed up.
  return { ...source, facts: { ...facts, id: known.id, parentId: known.parentId, cwd: known.cwd } };
}
