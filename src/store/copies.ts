/** Tracks which sources have an up-to-date backup in the vault. */
import type { Index } from "./database.ts";
import { type FileDependencies, findRoot, type RootName } from "./sources.ts";

export type CopyState = readonly [
  key: string,
  row: number,
  fingerprint: string,
  copied: string | null,
  needs: FileDependencies | null,
];

/** Covers each source with a session that the agent itself still has. */
export function readCopyStates(index: Index, root: RootName): Map<string, CopyState> {
  const states = index.queryJsonList<CopyState>(
    `SELECT json_group_array(json_array(key, source, fingerprint, copied, json(needs)))
     FROM sources JOIN sessions ON source = sources.id WHERE root = ? AND NOT kept`,
    findRoot(index, root) ?? 0,
  );
  return new Map(states.map((state) => [state[0], state]));
}

export function hasSource(index: Index, row: number, fingerprint: string): boolean {
  return index.queryValue("SELECT fingerprint FROM sources WHERE id = ?", row) === fingerprint;
}

export function markCopied(index: Index, row: number, fingerprint: string | null): void {
  index.run("UPDATE sources SET copied = ? WHERE id = ?", fingerprint, row);
}

/** The time of a root's oldest source that lacks a current backup, and the number of sources that have one. */
export function countCopies(index: Index, root: RootName): [oldest: number | null, copied: number] {
  const uncopied = "FROM sources WHERE root = @root AND copied IS NOT fingerprint";
  const sql = `SELECT
    (SELECT written_at ${uncopied} AND EXISTS (SELECT 1 FROM sessions WHERE source = sources.id AND NOT kept) ORDER BY 1 LIMIT 1),
    (SELECT count(stamp) FROM sources WHERE root = @root) - (SELECT count(*) ${uncopied})`;
  return index.queryRows<[number | null, number]>(sql, { root: findRoot(index, root) ?? 0 })[0] ?? [null, 0];
}
