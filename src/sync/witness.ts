import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { crc32 } from "node:zlib";
import type { Source } from "../agents/agent.ts";

/** Of a file longer than twice this, only the two ends are checked, so that an append costs little at any size. */
const END_BYTES = 2 * 1024 * 1024;

/** Evidence of what a source held when it was read, to tell a later append from a rewrite. */
export type Witness = Readonly<{ files: string; size: number; modifiedAt: number; length: number; digest: string }>;

const block = Buffer.allocUnsafeSlow(256 * 1024);

function checksum(file: number, from: number, to: number): number {
  let sum = 0;
  for (let at = from, count = 1; at < to && count > 0; at += count) {
    count = readSync(file, block, 0, Math.min(block.length, to - at), at);
    if (count > 0) sum = crc32(block.subarray(0, count), sum);
  }
  return sum;
}

function digestOf(path: string, upTo?: number): Pick<Witness, "length" | "digest"> {
  const file = openSync(path, "r");
  try {
    const { size, ino } = fstatSync(file);
    const length = Math.min(size, upTo ?? size);
    const parts =
      length <= 2 * END_BYTES
        ? [checksum(file, 0, length)]
        : [ino, checksum(file, 0, END_BYTES), checksum(file, length - END_BYTES, length)];
    return { length, digest: [length, ...parts].join(":") };
  } finally {
    closeSync(file);
  }
}

const filesOf = (source: Source) => [source.path, ...(source.others ?? [])].join("\n");

/** Taken before reading: a rewrite during the reading then shows as one the next time. Null if the path is no file. */
export function witnessOf(source: Source): Witness | null {
  try {
    return { files: filesOf(source), size: source.size, modifiedAt: source.modifiedAt, ...digestOf(source.path) };
  } catch {
    return null;
  }
}

export function onlyAppended(source: Source, before: Witness): boolean {
  if (filesOf(source) !== before.files) return false;
  const writtenInPlace = source.size <= before.size && source.modifiedAt !== before.modifiedAt;
  if (writtenInPlace && before.length > 2 * END_BYTES) return false;
  return digestOf(source.path, before.length).digest === before.digest;
}
