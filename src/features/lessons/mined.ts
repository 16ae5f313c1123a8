/** How far each session had got when the history was last mined. A session is known only by a digest of its key. */
import { createHash } from "node:crypto";
import { record } from "../../model/json.ts";
import type { Session } from "../../model/session.ts";
import { changeVaultFile, readVaultFile } from "../../vault/folder.ts";

const FILE = "mined.json";

const nameOf = (key: string) => createHash("sha256").update(key).digest("hex").slice(0, 16);

/** Gives the number of a session's first entry that has not been mined. */
export function minedUpTo(vault: string): (key: string) => number {
  const counts = record(readVaultFile(vault, FILE));
  return (key) => Number(counts[nameOf(key)]) || 0;
}

export function markMined(vault: string, sessions: readonly Session[]): Promise<void> {
  const counts = Object.fromEntries(sessions.map(({ key, entryCount }) => [nameOf(key), entryCount]));
  return changeVaultFile(vault, FILE, () => counts);
}
