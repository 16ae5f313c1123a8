/** Chooses the current copy of a session, and drops the others on request. */
import { basename, dirname } from "node:path";
import { isFinished } from "./completeness.ts";
import { checksumBackup, isIntact, readBackupBytes } from "./content.ts";
import { type BackupCopy, type BackupFile, listPacks, type Manifest, measureCopy, readManifest } from "./manifest.ts";
import { writePack } from "./packs.ts";
import { getPackPath, listFolderNames } from "./paths.ts";
import { removePacks, replaceCopies } from "./replace-copies.ts";

function isFilePrefix(manifest: string, part: BackupFile, whole: BackupFile): boolean {
  if (part.path !== whole.path || part.size > whole.size) return false;
  if (part.pack === whole.pack) return true;
  const checksum = checksumBackup(manifest, part);
  return checksum !== undefined && checksum === checksumBackup(manifest, whole, part.size);
}

/** Whether each file of `part` is the start of the same file in `whole`. */
export function isPrefix(manifest: string, part: BackupCopy, whole: BackupCopy): boolean {
  return part.files.every((file) => whole.files.some((other) => isFilePrefix(manifest, file, other)));
}

export const isIntactCopy = (manifest: string, { files }: BackupCopy) =>
  files.every((file) => isIntact(manifest, file));

function isTruncation(manifest: string, newer: BackupCopy, older: BackupCopy): boolean {
  // Where each message is a file, a session is cut short by deleting files.
  const isShorter = measureCopy(newer) < measureCopy(older) || newer.others.length < older.others.length;
  // The part that an unfinished copy lacks may be the one that was rewritten.
  return isShorter && isFinished(newer) && isPrefix(manifest, newer, older) && isIntactCopy(manifest, older);
}

/**
 * The copy to search, show and restore. That is the newest, since a rewrite may have removed a secret. An earlier copy
 * is used only if the newest is a truncated version of it.
 */
export function findCurrentCopy(manifest: string, copies: Manifest["copies"]): BackupCopy {
  let current = copies.at(-1) ?? copies[0];
  for (const older of copies.slice(0, -1).reverse()) {
    if (!isTruncation(manifest, current, older)) break;
    current = older;
  }
  return current;
}

/** The numbers of a session's packs on the disk, including orphans that a crash left. */
function listStoredPacks(path: string): number[] {
  const start = basename(path).replace(/json$/, "");
  const names = listFolderNames(dirname(path)).filter((name) => name.startsWith(start) && name.endsWith(".pack"));
  return names.map((name) => Number(name.slice(start.length, -".pack".length)));
}

/** Rewrites each delta of a copy as a plain pack, since its bases contain the text of other versions. */
function detachCopy(path: string, copy: BackupCopy, lastPack: number): BackupCopy {
  const files = copy.files.map((file, i) => {
    if (!file.bases) return file;
    const pack = lastPack + 1 + i;
    const extent = writePack(getPackPath(path, pack), readBackupBytes(path, file));
    return { ...file, ...extent, pack, bases: undefined, checksum: undefined };
  });
  return { ...copy, files };
}

/** Drops every copy but the one that `choose` gives, and counts them. The caller holds the vault's lock. */
export function pruneCopies(path: string, choose: (copies: Manifest["copies"]) => BackupCopy): number {
  const manifest = readManifest(path);
  const { copies } = manifest;
  const chosen = copies.length === 1 ? copies[0] : choose(copies);
  const left = detachCopy(path, chosen, Math.max(...listPacks(copies)));
  const fingerprint = chosen === copies.at(-1) ? manifest.fingerprint : null;
  if (copies.length > 1 || chosen.files.some((file) => file.bases))
    replaceCopies(path, { ...manifest, fingerprint }, [left]);
  removePacks(path, listStoredPacks(path), [left]);
  return copies.length - 1;
}
