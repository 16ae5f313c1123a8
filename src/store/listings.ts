/** What listing a root had to open files to learn, kept so that the next listing need not. */
import { checkedText, withChecksum } from "./checked.ts";
import type { Index } from "./database.ts";
import { ensureRoot, findRoot, type RootName } from "./sources.ts";

export function savedListing(index: Index, root: RootName): string | undefined {
  return checkedText(index.value("SELECT notes FROM listings WHERE root = ?", findRoot(index, root) ?? 0));
}

export function saveListing(index: Index, root: RootName, notes: string): void {
  index.run("REPLACE INTO listings VALUES (?, ?)", ensureRoot(index, root), withChecksum(notes));
}
