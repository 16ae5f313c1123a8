/** Checksums for long values, which extend into overflow pages where SQLite detects no damage. */
import { crc32 } from "node:zlib";
import { DamagedIndexError } from "./database.ts";

const SUM_BYTES = 4;

export function addChecksum(value: Uint8Array | string): Buffer {
  const sum = Buffer.allocUnsafe(SUM_BYTES);
  sum.writeUInt32LE(crc32(value));
  return Buffer.concat([sum, typeof value === "string" ? Buffer.from(value) : value]);
}

/** Verifies and strips the checksum that `addChecksum` added. */
export function verifyChecksum(stored: unknown): Buffer {
  if (Buffer.isBuffer(stored) && stored.length >= SUM_BYTES) {
    const value = stored.subarray(SUM_BYTES);
    if (stored.readUInt32LE() === crc32(value)) return value;
  }
  throw new DamagedIndexError("a part of the index has changed");
}

export const readVerifiedText = (stored: unknown) =>
  stored === undefined ? undefined : verifyChecksum(stored).toString();
