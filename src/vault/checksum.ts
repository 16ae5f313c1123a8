import { fstatSync, readSync, type Stats } from "node:fs";
import { crc32 } from "node:zlib";
import { withOpenFile } from "../runtime/open-file.ts";

/** For a file longer than twice this, the checksum covers only the two ends, so its cost is bounded. */
export const END_BYTES = 2 * 1024 * 1024;

/** Up to this length, all of a file is checked at each append. The check of a longer one is finished in the background. */
export const FULL_CHECK_BYTES = 32 * 1024 * 1024;

const block = Buffer.allocUnsafeSlow(256 * 1024);

export type FileChecksum = Readonly<{ length: number; digest: string }>;

export const getFileStamp = ({ size, ctimeMs }: Stats) => `${size}:${ctimeMs}`;

function checksumRange(file: number, from: number, to: number, seed = 0): number {
  let sum = seed;
  for (let at = from, count = 1; at < to && count > 0; at += count) {
    count = readSync(file, block, 0, Math.min(block.length, to - at), at);
    if (count > 0) sum = crc32(block.subarray(0, count), sum);
  }
  return sum;
}

/** The CRC-32 of a part of a file. With the checksum of the bytes before it as `seed`, it is that of all up to `to`. */
export function checksumFile(path: string, from: number, to: number, seed = 0): number {
  return withOpenFile(path, "r", (file) => checksumRange(file, from, to, seed));
}

/** A checksum of a file, or of its first `upTo` bytes, that distinguishes a later append from a rewrite. */
export function sampleChecksum(path: string, upTo?: number): FileChecksum {
  return withOpenFile(path, "r", (file) => {
    const { size, ino } = fstatSync(file);
    const length = Math.min(size, upTo ?? size);
    const parts =
      length <= 2 * END_BYTES
        ? [checksumRange(file, 0, length)]
        : [ino, checksumRange(file, 0, END_BYTES), checksumRange(file, length - END_BYTES, length)];
    return { length, digest: [length, ...parts].join(":") };
  });
}
