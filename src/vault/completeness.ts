/** Checks whether a backup is complete. Nothing is unpacked, so the checks are fast enough for a whole vault. */
import { existsSync, statSync } from "node:fs";
import { END_BYTES } from "./checksum.ts";
import { type BackupCopy, type BackupFile, listLayers } from "./manifest.ts";
import { getPackPath } from "./paths.ts";

/** A file gets its stamp only when its last byte has been copied. */
export const isFinished = ({ files }: BackupCopy) => files.every(({ stamp }) => stamp !== "");

export function hasPack(manifest: string, file: BackupFile): boolean {
  const measure = (pack: number) => statSync(getPackPath(manifest, pack), { throwIfNoEntry: false })?.size ?? -1;
  return listLayers(file).every(({ pack, packed }) => measure(pack) >= packed);
}

export function isComplete(manifest: string, copy: BackupCopy): boolean {
  return isFinished(copy) && copy.files.every((file) => hasPack(manifest, file));
}

/** Whether more than the two ends of a file were compared with its copy when it had this stamp. */
export const isVerified = (file: BackupFile, stamp: string) => file.size <= 2 * END_BYTES || file.verified === stamp;

/** Whether a copy has lost something that can be copied again, or may have missed an edit. */
export function needsRepair(manifest: string, { exported, files }: BackupCopy): boolean {
  const isFaulty = (file: BackupFile) => !hasPack(manifest, file) || !(exported || isVerified(file, file.stamp));
  return files.some((file) => isFaulty(file) && (exported || existsSync(file.path)));
}
