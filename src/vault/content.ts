/** Reads the bytes of a backed-up file, whether its pack stores them in full or as a delta. */
import { crc32 } from "node:zlib";
import { type ByteSource, readRange } from "./byte-source.ts";
import { applyDelta } from "./delta.ts";
import { type BackupFile, type Layer, listLayers } from "./manifest.ts";
import { FRAME_BYTES, openPack, readPack } from "./packs.ts";
import { getPackPath } from "./paths.ts";

export function openLayers(manifest: string, layers: readonly Layer[]): ByteSource {
  const [top, ...bases] = layers;
  if (!top) throw new Error(`${manifest} names no pack for a file`);
  const pack = openPack(getPackPath(manifest, top.pack), top.packed);
  return bases.length > 0 ? applyDelta(pack, openLayers(manifest, bases), top.size) : { ...pack, size: top.size };
}

export function* readBackupBytes(manifest: string, file: BackupFile): Generator<Buffer> {
  if (!file.bases) return yield* readPack(getPackPath(manifest, file.pack), file);
  const source = openLayers(manifest, listLayers(file));
  let checksum = 0;
  for (let at = 0; at < file.size; at += FRAME_BYTES) {
    const bytes = readRange(source, at, Math.min(FRAME_BYTES, file.size - at));
    checksum = crc32(bytes, checksum);
    yield bytes;
  }
  if (checksum !== file.checksum) throw new Error(`${getPackPath(manifest, file.pack)} does not match its base`);
}

/** The CRC-32 of a backed-up file's first `length` bytes, or `undefined` if that many cannot be read. */
export function checksumBackup(manifest: string, file: BackupFile, length = file.size): number | undefined {
  let [checksum, left] = [0, length];
  try {
    for (const bytes of readBackupBytes(manifest, file)) {
      if (left > 0) checksum = crc32(bytes.subarray(0, left), checksum);
      left -= bytes.length;
      if (left <= 0 && length < file.size) break;
    }
  } catch {
    return undefined;
  }
  return left <= 0 ? checksum : undefined;
}

/** Whether a backed-up file still unpacks completely. */
export const isIntact = (manifest: string, file: BackupFile) => checksumBackup(manifest, file) !== undefined;
