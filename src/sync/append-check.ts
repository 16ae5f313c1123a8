import { statSync } from "node:fs";
import type { Source } from "../agents/agent.ts";
import { attempt } from "../model/attempt.ts";
import { checksumFile, END_BYTES, FULL_CHECK_BYTES, getFileStamp, sampleChecksum } from "../vault/checksum.ts";

/** Records what a source held when it was read, so that a later append can be told from a rewrite. */
export type AppendCheckpoint = Readonly<{
  files: string;
  size: number;
  modifiedAt: number;
  stamp: string;
  length: number;
  digest: string;
  /** The checksum of all `length` bytes. It is null for a small file, which `digest` already covers. */
  checksum: number | null;
  /** False if only the ends of a huge file were compared when it last grew. */
  verified: boolean;
}>;

const joinSourcePaths = (source: Source) => [source.path, ...(source.others ?? [])].join("\n");

function extendChecksum(path: string, length: number, earlier?: AppendCheckpoint): number | null {
  if (length <= 2 * END_BYTES) return null;
  if (!earlier || earlier.checksum === null) return checksumFile(path, 0, length);
  return checksumFile(path, earlier.length, length, earlier.checksum);
}

export function matchesChecksum(path: string, { length, checksum }: AppendCheckpoint): boolean {
  return checksum === null || checksumFile(path, 0, length) === checksum;
}

/** Call this before reading, so that a rewrite during the read is noticed later. Returns null for a non-file. */
export function createCheckpoint(source: Source, earlier?: AppendCheckpoint): AppendCheckpoint | null {
  const create = () => {
    const stamp = getFileStamp(statSync(source.path));
    const digest = sampleChecksum(source.path);
    return {
      files: joinSourcePaths(source),
      size: source.size,
      modifiedAt: source.modifiedAt,
      stamp,
      ...digest,
      checksum: extendChecksum(source.path, digest.length, earlier),
      verified: !earlier || earlier.length <= FULL_CHECK_BYTES,
    };
  };
  return attempt(create) ?? null;
}

/** Extends a checkpoint to all that was read, since the file may have grown. Returns null if it was rewritten. */
export function extendCheckpoint(source: Source, before: AppendCheckpoint): AppendCheckpoint | null {
  const extend = () => {
    if (getFileStamp(statSync(source.path)) === before.stamp) return before;
    const after = createCheckpoint(source, before);
    const grew = after !== null && after.length > before.length;
    return grew && sampleChecksum(source.path, before.length).digest === before.digest ? after : null;
  };
  return attempt(extend) ?? null;
}

export function isOnlyAppended(source: Source, before: AppendCheckpoint): boolean {
  if (joinSourcePaths(source) !== before.files) return false;
  const writtenInPlace = source.size <= before.size && source.modifiedAt !== before.modifiedAt;
  if (writtenInPlace && before.length > 2 * END_BYTES) return false;
  if (sampleChecksum(source.path, before.length).digest !== before.digest) return false;
  return before.length > FULL_CHECK_BYTES || matchesChecksum(source.path, before);
}
