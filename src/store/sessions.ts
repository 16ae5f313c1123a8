import type { Session } from "../model/session.ts";
import { IN_SOURCES } from "./calls.ts";
import type { Index } from "./database.ts";
import { decodeSession, SELECTED_COLUMNS } from "./session-columns.ts";
import { findRoot, type RootName } from "./sources.ts";

// One JSON text crosses from SQLite several times faster than thousands of rows of many columns.
const SELECT = `
  SELECT json_group_array(json_array(${SELECTED_COLUMNS}))
  FROM sessions CROSS JOIN sources ON sources.id = source WHERE root = ?`;

const NONE: readonly string[] = [];

/** The sessions under a root, or those of them in the given rows. */
export function readSessions(index: Index, root: RootName, rows?: readonly number[]): Session[] {
  const id = findRoot(index, root);
  if (id === undefined) return [];
  const found = rows
    ? index.queryJsonList<unknown[]>(`${SELECT} AND ${IN_SOURCES}`, id, JSON.stringify(rows))
    : index.queryJsonList<unknown[]>(SELECT, id);
  const texts = new Map<string | null, string | null>();
  const intern = (text: string | null) => texts.get(text) ?? texts.set(text, text).get(text) ?? null;
  return found.map((row) => decodeSession(row, root, intern, NONE));
}

/** Every session's row, with a number that changes whenever the session does. */
export function readSessionRevisions(index: Index): Map<number, number> {
  return new Map(index.queryRows<[number, number]>("SELECT source, revision FROM sessions"));
}

/** No fewer than the sessions in the index, and known without counting them. */
export function getHighestRow(index: Index): number {
  return index.queryValue<number | null>("SELECT max(source) FROM sessions") ?? 0;
}

export function listSessionFolders(index: Index): string[] {
  return index.queryColumn("SELECT DISTINCT cwd FROM sessions WHERE cwd IS NOT NULL");
}

/** The rows of the newest sessions that people began, and of subagents; optionally only in some folders. */
export function listNewestRows(index: Index, count: number, folders?: readonly string[]): number[] {
  return index.queryColumn(
    `SELECT source FROM sessions
     WHERE (subagent OR NOT automated) AND (@folders IS NULL OR cwd IN (SELECT value FROM json_each(@folders)))
     ORDER BY modified_at DESC LIMIT @count`,
    { count, folders: folders ? JSON.stringify(folders) : null },
  );
}

/** The rows of the sessions that have one of the ids or were active after a time, and of the latter's parents. */
export function listRecentRows(index: Index, after: number, ids: readonly string[]): number[] {
  return index.queryColumn(
    `SELECT source FROM sessions WHERE modified_at > @after OR id IN (
       SELECT value FROM json_each(@ids) UNION SELECT parent_id FROM sessions WHERE modified_at > @after)`,
    { after, ids: JSON.stringify(ids) },
  );
}

/** The rows of a root's sessions that only the vault has, and that were active after a time. */
export function listBackupOnlyRows(index: Index, root: RootName, after: number): number[] {
  const sql = `SELECT source FROM sessions CROSS JOIN sources ON sources.id = source
    WHERE kept AND modified_at > ? AND root = ?`;
  return index.queryColumn(sql, after, findRoot(index, root) ?? -1);
}

export function findRowsByKey(index: Index, keys: readonly string[]): number[] {
  if (keys.length === 0) return [];
  return index.queryColumn(
    `SELECT sources.id FROM roots JOIN sources ON root = roots.id
     WHERE agent || char(10) || roots.path || char(10) || key IN (SELECT value FROM json_each(?))`,
    JSON.stringify(keys),
  );
}

export function compareNewestFirst(a: Session, b: Session): number {
  return b.modifiedAt - a.modifiedAt || (a.path < b.path ? -1 : +(a.path > b.path));
}
