import { statSync } from "node:fs";
import type { Source } from "../agents/agent.ts";
import { digestOf, END_BYTES, stampOf } from "../vault/digest.ts";

/** Evidence of what a source held when it was read, to tell a later append from a rewrite. */
export type Witness = Readonly<{
  files: string;
  size: number;
  modifiedAt: number;
  stamp: string;
  length: number;
  digest: string;
}>;

const filesOf = (source: Source) => [source.path, ...(source.others ?? [])].join("\n");

/** Taken before reading: a rewrite during the reading then shows as one the next time. Null if the path is no file. */
export function witnessOf(source: Source): Witness | null {
  try {
    const stamp = stampOf(statSync(source.path));
    return {
      files: filesOf(source),
      size: source.size,
      modifiedAt: source.modifiedAt,
      stamp,
      ...digestOf(source.path),
    };
  } catch {
    return null;
  }
}

/** The witness of all that a reading saw, which may be more than was there at its start. Null if the file was rewritten meanwhile. */
export function witnessAfter(source: Source, before: Witness): Witness | null {
  try {
    if (stampOf(statSync(source.path)) === before.stamp) return before;
    const after = witnessOf(source);
    const grew = after !== null && after.length > before.length;
    return grew && digestOf(source.path, before.length).digest === before.digest ? after : null;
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
