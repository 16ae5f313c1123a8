/** Caches what listing a root read from files, so that the next listing need not open them. */

import { addChecksum, readVerifiedText } from "./checksum.ts";
import type { Index } from "./database.ts";
import { PROMPT_ROOT_SUFFIX } from "./prompt-logs.ts";
import { ensureRoot, findRoot, type RootName } from "./sources.ts";

export function readListing(index: Index, root: RootName): string | undefined {
  return readVerifiedText(index.queryValue("SELECT notes FROM listings WHERE root = ?", findRoot(index, root) ?? 0));
}

/** A prompt root's listing is kept, since it has no text and avoids a scan of the whole log. */
export function removeListings(index: Index): void {
  index.run("DELETE FROM listings WHERE root NOT IN (SELECT id FROM roots WHERE instr(path, ?))", PROMPT_ROOT_SUFFIX);
}

export function saveListing(index: Index, root: RootName, notes: string): void {
  index.run("REPLACE INTO listings VALUES (?, ?)", ensureRoot(index, root), addChecksum(notes));
}
