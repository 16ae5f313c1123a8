/** Updates the backup of one session. The caller holds the vault's lock. */
import { existsSync, mkdirSync, type Stats, statSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "../runtime/atomic-write.ts";
import { END_BYTES, type FileChecksum, FULL_CHECK_BYTES, getFileStamp, sampleChecksum } from "./checksum.ts";
import { hasPack, isVerified, needsRepair } from "./completeness.ts";
import { isIntact } from "./content.ts";
import {
  type BackupCopy,
  type BackupFile,
  type ContentExtent,
  DamagedManifestError,
  hasMoreBytes,
  type LastReply,
  listPacks,
  type Manifest,
  readManifest,
  type TextCheckpoint,
} from "./manifest.ts";
import { extendPack, matchesFile } from "./packs.ts";
import {
  getBackupFolder,
  getManifestPath,
  getPackPath,
  getSessionsFolder,
  listBackupNames,
  type VaultRoot,
} from "./paths.ts";
import { removePacks, replaceCopies } from "./replace-copies.ts";
import { findUnshared, shareVersions } from "./sharing.ts";
import { isPrefix } from "./versions.ts";

export type BackupInput = Pick<BackupCopy, "path" | "others" | "exported" | "modifiedAt" | "known" | "facts"> &
  Readonly<{
    root: VaultRoot;
    key: string;
    fingerprint: string;
    /** For each file, the path to store it under and the path to read it from. The main file comes first. */
    files: readonly (readonly [path: string, from: string])[];
    /** If set, a file of the last copy that is not in `files` was replaced, and is dropped. */
    listsAllFiles?: boolean;
    entries: number;
    /** For each prompt, a checksum of the session's text up to there. */
    promptDigests: readonly number[];
    /** The last entry that the agent will no longer change, if known. */
    settled: TextCheckpoint | undefined;
    /** Whether the session's text still matches this checkpoint. */
    startsWith(settled: TextCheckpoint): boolean;
    lastReply: LastReply | undefined;
    /** Whether that entry still begins with the same text. */
    hasReply(reply: LastReply): boolean;
    /** A file that changed after this time may no longer hold those entries and prompts. */
    seenAt(path: string): number;
  }>;

type ExistingFile = Readonly<{ path: string; from: string; stats: Stats; stamp: string }>;

function listExistingFiles(original: BackupInput): ExistingFile[] {
  return original.files.flatMap(([path, from]) => {
    const stats = statSync(from, { throwIfNoEntry: false });
    return stats?.isFile() ? { path, from, stats, stamp: getFileStamp(stats) } : [];
  });
}

/** A damaged manifest is rewritten, but its packs are left in place, since they may be the only copy. */
function tryReadManifest(path: string): Manifest | undefined {
  try {
    return existsSync(path) ? readManifest(path) : undefined;
  } catch (error) {
    if (error instanceof DamagedManifestError) return undefined;
    throw error;
  }
}

/** Returns a file's backup if the file still begins with it. Without `check`, a huge file is compared by its ends. */
function findContinued(manifest: string, kept: BackupFile, file: ExistingFile, check: boolean): BackupFile | undefined {
  const { from, stats, stamp } = file;
  if (kept.stamp !== stamp) {
    const writtenInPlace = stats.size === kept.size && kept.size > 2 * END_BYTES;
    if (writtenInPlace || sampleChecksum(from, kept.size).digest !== kept.digest) return undefined;
  }
  if (kept.stamp === stamp && (isVerified(kept, stamp) || !check)) return kept;
  if (!isVerified(kept, stamp)) {
    if (!check && kept.size > FULL_CHECK_BYTES) return kept;
    if (!matchesFile(getPackPath(manifest, kept.pack), kept, from)) return undefined;
  }
  return { ...kept, verified: stamp };
}

function copyFile(
  manifest: string,
  have: Pick<BackupFile, "pack" | "packed" | "size" | "packedChecksum" | "verified">,
  file: ExistingFile,
  before: FileChecksum,
  deadline: number,
): BackupFile {
  const { packed, size, packedChecksum } = extendPack(
    getPackPath(manifest, have.pack),
    have,
    file.from,
    file.stats.size,
    deadline,
  );
  const whole = size === file.stats.size && size === before.length;
  const digest = whole ? before.digest : sampleChecksum(file.from, size).digest;
  // The checksum covers all of a small file, so only a large one needs verifying.
  const verified = size > 2 * END_BYTES ? have.verified : undefined;
  return {
    path: file.path,
    pack: have.pack,
    packed,
    size,
    packedChecksum,
    digest,
    stamp: whole ? file.stamp : "",
    verified,
  };
}

/** Whether the bytes read since `before` may mix two versions of the file. Deleting the file cannot cause that. */
function isTornRead({ from, stats, stamp }: ExistingFile, before: FileChecksum): boolean {
  const now = statSync(from, { throwIfNoEntry: false });
  if (!now || getFileStamp(now) === stamp) return false;
  return now.size <= stats.size || sampleChecksum(from, stats.size).digest !== before.digest;
}

/** Whether a file's start was rewritten after it was compared with its backup and before the rest was copied. */
function isRewrittenSince({ from, stamp }: ExistingFile, kept: BackupFile): boolean {
  const now = statSync(from, { throwIfNoEntry: false });
  return now !== undefined && getFileStamp(now) !== stamp && sampleChecksum(from, kept.size).digest !== kept.digest;
}

/** Whether a session's text still begins with the text that a copy had. */
function continuesText(fullness: ContentExtent, { promptDigests, startsWith, hasReply }: BackupInput): boolean {
  const { prompts, digest, settled, lastReply } = fullness;
  if ((settled && !startsWith(settled)) || (lastReply && !hasReply(lastReply))) return false;
  return (promptDigests[prompts - 1] ?? 0) === digest;
}

/** Whether a new copy has all the text of an earlier one. */
function containsEarlierText(old: BackupCopy, copy: BackupCopy, original: BackupInput): boolean {
  if (!old.fullness || !copy.fullness) return false;
  const isNoLonger = old.fullness.entries <= copy.fullness.entries && !hasMoreBytes(old, copy);
  return isNoLonger && continuesText(old.fullness, original);
}

/** Points an earlier copy at the packs that replace broken ones, which it shared with the newest or used as bases. */
function repairCopy(copy: BackupCopy, broken: readonly BackupFile[], copied: readonly BackupFile[]): BackupCopy {
  const repairFile = (file: BackupFile): BackupFile => {
    const plain = file.bases?.at(-1) ?? file;
    const lost = broken.find(({ pack }) => pack === plain.pack);
    // A large base is rebuilt over several calls, and each one extends it.
    const fresh = copied.find(({ path, pack }) => (lost ? path === lost.path : file.bases && pack === plain.pack));
    if (!fresh) return file;
    if (!file.bases) return fresh.size === file.size && fresh.digest === file.digest ? fresh : file;
    const { pack, packed, size } = fresh;
    return { ...file, bases: [...file.bases.slice(0, -1), { pack, packed, size }] };
  };
  return { ...copy, files: copy.files.map(repairFile) };
}

/** Whether a backup that the index considers current still needs a repair, or has versions to store as deltas. */
export function needsBackupWork(manifest: string): boolean {
  try {
    const { copies } = readManifest(manifest);
    return needsRepair(manifest, copies.at(-1) ?? copies[0]) || findUnshared(copies) !== undefined;
  } catch {
    // A backup replaces a damaged manifest, and reports one that cannot be read.
    return true;
  }
}

/**
 * Returns `begun` if time ran out, so the next call continues, and `changed` if the source changed since indexing.
 * `verify` unpacks the newest copy and replaces what is damaged. `check` compares even a huge file in full.
 * `share` turns earlier versions into deltas, however long that takes.
 */
export function backUpSession(
  original: BackupInput,
  now: number,
  deadline: number,
  { verify = false, check = false, share = true } = {},
): "kept" | "begun" | "changed" {
  const { root, key, path, others, exported, modifiedAt, known, facts, entries, promptDigests } = original;
  const manifest = getManifestPath(root, key);
  const earlier = tryReadManifest(manifest);
  const last = earlier?.copies.at(-1);
  const earlierPacks = new Set(listPacks(earlier?.copies ?? []));
  if (Array.isArray(earlier?.dropped)) removePacks(manifest, earlier.dropped, earlier.copies);
  const files = listExistingFiles(original);
  if (files[0]?.path !== original.files[0]?.[0]) return "changed";
  const isBroken = (kept: BackupFile) => !hasPack(manifest, kept) || (verify && !isIntact(manifest, kept));
  const broken = last?.files.filter(isBroken) ?? [];
  // The index may have found an edit in the middle of a huge file, which a comparison of its ends would miss.
  const isEdited = (kept: BackupFile) =>
    kept.size > FULL_CHECK_BYTES && !!last?.fullness && !continuesText(last.fullness, original);
  const continued = files.map((file) => {
    const kept = last?.files.find((each) => each.path === file.path);
    return kept && !kept.bases && !broken.includes(kept)
      ? findContinued(manifest, kept, file, check || isEdited(kept))
      : undefined;
  });
  const isUnchanged = (kept: BackupFile | undefined, i: number) =>
    kept !== undefined && kept.stamp === files[i]?.stamp && last?.files.includes(kept);
  if (earlier?.fingerprint === original.fingerprint && continued.every(isUnchanged)) {
    if (share) shareVersions(root.vault, manifest, earlier);
    return "kept";
  }
  // If the vault was removed meanwhile, it must not be recreated here without its vault.json.
  for (const folder of [getSessionsFolder(root.vault), getBackupFolder(root)])
    if (!existsSync(folder)) mkdirSync(folder, { mode: 0o700 });

  const damaged = !earlier && existsSync(manifest);
  let pack = Math.max(0, ...earlierPacks);
  const begun: number[] = [];
  const read: [ExistingFile, FileChecksum][] = [];
  const extended: [ExistingFile, BackupFile][] = [];
  let appended = last?.path === path;
  const backUpFile = (file: ExistingFile, i: number): BackupFile => {
    const kept = continued[i];
    if (kept?.stamp === file.stamp) return kept;
    const before = sampleChecksum(file.from, file.stats.size);
    read.push([file, before]);
    if (kept) {
      extended.push([file, kept]);
      return copyFile(manifest, kept, file, before, deadline);
    }
    appended &&= i > 0 && !last?.files.some((each) => each.path === file.path);
    do pack += 1;
    while (damaged && existsSync(getPackPath(manifest, pack)));
    begun.push(pack);
    return copyFile(manifest, { pack, packed: 0, size: 0, verified: file.stamp }, file, before, deadline);
  };
  let copied: BackupFile[] | undefined;
  try {
    const all = files.map(backUpFile);
    const isTorn = read.some(([file, before]) => isTornRead(file, before));
    if (!isTorn && !extended.some(([file, kept]) => isRewrittenSince(file, kept))) copied = all;
  } finally {
    if (!copied) removePacks(manifest, begun);
  }
  if (!copied) return "changed";
  // A side file that the agent has already deleted stays in the backup.
  const cleared =
    last?.files.filter((file) => file.path !== last.path && !copied.some((each) => each.path === file.path)) ?? [];
  const whole = copied.every(({ stamp }) => stamp !== "");
  const steady =
    whole &&
    [...files, ...listExistingFiles(original)].every(({ from, stats }) => stats.ctimeMs <= original.seenAt(from));
  const { settled, lastReply } = original;
  const counted = { entries, prompts: promptDigests.length, digest: promptDigests.at(-1) ?? 0, settled, lastReply };
  // If each message is a file, turns can disappear without any file being rewritten.
  if (last?.others.some((other) => !others.includes(other))) appended = false;
  const fullness = steady ? counted : appended ? (last?.fullness ?? null) : null;
  const stored = [...copied, ...(exported || original.listsAllFiles ? [] : cleared)];
  const copy = { keptAt: now, path, others, exported, modifiedAt, known, facts, fullness, files: stored };

  const previous = earlier?.copies.slice(0, appended ? -1 : undefined) ?? [];
  // The text of a copy that was made while its source changed is not known, so only its bytes can be compared.
  const isRedundant = (old: BackupCopy) =>
    old.fullness ? containsEarlierText(old, copy, original) : old === last && isPrefix(manifest, old, copy);
  // A lost pack can be rebuilt only from a file that still begins with its bytes.
  const remade = broken.filter((lost) =>
    files.some(({ path, from }) => path === lost.path && sampleChecksum(from, lost.size).digest === lost.digest),
  );
  const older = previous.filter((old) => !isRedundant(old)).map((old) => repairCopy(old, remade, copied));
  const fingerprint = steady ? original.fingerprint : null;
  const copies = [...older, copy];
  const used = new Set(listPacks(copies));
  const dropped = [...earlierPacks].filter((old) => !used.has(old));
  const text = JSON.stringify({ agent: root.agent, root: root.path, key, fingerprint, copies, dropped });
  writeAtomically(manifest, text, { durable: earlier !== undefined });
  removePacks(manifest, dropped);
  if (share && findUnshared(copies)) shareVersions(root.vault, manifest, readManifest(manifest));
  return steady ? "kept" : whole || performance.now() < deadline ? "changed" : "begun";
}

/** Removes files from the backups of a root's other sessions, since a fork is backed up with its parent's file. */
export function dropFiles(root: VaultRoot, paths: readonly string[]): void {
  for (const name of listBackupNames(getBackupFolder(root))) {
    const path = join(getBackupFolder(root), `${name}.json`);
    const manifest = tryReadManifest(path);
    const isWanted = (file: BackupFile) => !paths.includes(file.path);
    if (!manifest || manifest.copies.every(({ files }) => files.every(isWanted))) continue;
    const copies = manifest.copies.map((copy) => ({ ...copy, files: copy.files.filter(isWanted) }));
    replaceCopies(path, manifest, copies);
  }
}
