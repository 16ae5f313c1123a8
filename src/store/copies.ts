/** Which sources the vault is known to hold as they are now. */
import type { Index } from "./database.ts";
import { findRoot, type Needs, type RootName } from "./sources.ts";

export type CopyState = readonly [
  key: string,
  row: number,
  fingerprint: string,
  copied: string | null,
  needs: Needs | null,
];

/** For each source that holds a session of the agent's own. */
export function copyStates(index: Index, root: RootName): Map<string, CopyState> {
  const json = index.value<string>(
    `SELECT json_group_array(json_array(key, source, fingerprint, copied, json(needs)))
     FROM sources JOIN sessions ON source = sources.id WHERE root = ? AND NOT kept`,
    findRoot(index, root) ?? 0,
  );
  const states: CopyState[] = JSON.parse(json ?? "[]");
  return new Map(states.map((state) => [state[0], state]));
}

export function holdsSource(index: Index, row: number, fingerprint: string): boolean {
  return index.value("SELECT fingerprint FROM sources WHERE id = ?", row) === fingerprint;
}

export function noteCopied(index: Index, row: number, fingerprint: string | null): void {
  index.run("UPDATE sources SET copied = ? WHERE id = ?", fingerprint, row);
}

/** How many sessions of a root are not known to be in the vault as they are now, and how many are. */
export function copyCounts(index: Index, root: RootName): [waiting: number, copied: number] {
  const sql = `SELECT
      count(*) FILTER (WHERE copied IS NOT fingerprint AND id IN (SELECT source FROM sessions WHERE NOT kept)),
      count(*) FILTER (WHERE copied = fingerprint)
    FROM sources WHERE root = ?`;
  return index.rows<[number, number]>(sql, findRoot(index, root) ?? 0)[0] ?? [0, 0];
}
