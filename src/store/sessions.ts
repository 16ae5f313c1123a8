import type { Awaited, Ending, Session } from "../model/session.ts";
import type { Index } from "./database.ts";
import { findRoot, type RootName } from "./sources.ts";

type Text = string | null;
type Count = number | null;
// biome-ignore format: it mirrors the columns below
type Row = [
  row: number, key: string, path: string, id: string, parentId: Text, subagent: number, forkedFrom: Text,
  cwd: Text, otherFolders: Text, projectRaw: Text, title: string, named: number, branch: Text, model: Text,
  createdAt: number, modifiedAt: number, archived: number, automated: number, resumable: number, ending: Ending,
  size: number, entryCount: number, ownFrom: number, promptCount: number, toolCalls: number, toolErrors: number,
  input: Count, output: Count, cacheRead: Count, cacheWrite: Count, skippedLines: number, kept: number,
  awaits: Awaited | null, stepsLeft: number, subagentType: Text,
];

// One JSON text crosses from SQLite several times faster than thousands of rows of many columns.
const SELECT = `
  SELECT json_group_array(json_array(
    source, key, path, sessions.id, parent_id, subagent, coalesce(forked_from, copied_from),
    cwd, other_folders, project_raw, title, named, branch, model,
    created_at, modified_at, archived, automated, resumable, ending,
    size, entry_count, own_from, prompt_count, tool_calls, tool_errors,
    input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, skipped_lines, kept,
    awaits, steps_left, subagent_type))
  FROM sessions CROSS JOIN sources ON sources.id = source WHERE root = ?`;

const NONE: readonly string[] = [];

/** `shared` gives one string for all that are equal. */
function sessionOf(row: Row, root: RootName, shared: (text: Text) => Text): Session {
  return {
    key: `${root.agent}\n${root.path}\n${row[1]}`,
    row: row[0],
    agent: root.agent,
    plugin: root.plugin,
    root: root.path,
    path: row[2],
    id: row[3],
    parentId: row[4],
    subagent: row[5] === 1,
    subagentType: row[34] ?? undefined,
    forkedFrom: row[6],
    cwd: shared(row[7]),
    otherFolders: row[8] ? JSON.parse(row[8]) : NONE,
    projectRaw: shared(row[9]),
    title: row[10],
    named: row[11] > 0,
    branch: shared(row[12]),
    model: shared(row[13]),
    createdAt: row[14],
    modifiedAt: row[15],
    archived: row[16] === 1,
    automated: row[17] === 1,
    resumable: row[18] === 1,
    ending: row[19],
    awaits: row[32],
    stepsLeft: row[33],
    size: row[20],
    entryCount: row[21],
    ownFrom: row[22],
    promptCount: row[23],
    toolCalls: row[24],
    toolErrors: row[25],
    inputTokens: row[26],
    outputTokens: row[27],
    cacheReadTokens: row[28],
    cacheWriteTokens: row[29],
    skippedLines: row[30],
    kept: row[31] === 1,
  };
}

/** The sessions under a root, or those of them in the given rows. */
export function readSessions(index: Index, root: RootName, rows?: readonly number[]): Session[] {
  const id = findRoot(index, root);
  if (id === undefined) return [];
  const json = rows
    ? index.value<string>(`${SELECT} AND source IN (SELECT value FROM json_each(?))`, id, JSON.stringify(rows))
    : index.value<string>(SELECT, id);
  const found: Row[] = JSON.parse(json ?? "[]");
  const texts = new Map<Text, Text>();
  const shared = (text: Text) => texts.get(text) ?? texts.set(text, text).get(text) ?? null;
  return found.map((row) => sessionOf(row, root, shared));
}

/** Every session's row, with a number that changes whenever the session does. */
export function sessionRevisions(index: Index): Map<number, number> {
  return new Map(index.rows<[number, number]>("SELECT source, revision FROM sessions"));
}

/** No fewer than the sessions in the index, and known without counting them. */
export function highestRow(index: Index): number {
  return index.value<number | null>("SELECT max(source) FROM sessions") ?? 0;
}

export function sessionFolders(index: Index): string[] {
  return index.column("SELECT DISTINCT cwd FROM sessions WHERE cwd IS NOT NULL");
}

/** The rows of the newest sessions that people began, and of subagents; optionally only in some folders. */
export function newestRows(index: Index, count: number, folders?: readonly string[]): number[] {
  return index.column(
    `SELECT source FROM sessions
     WHERE (subagent OR NOT automated) AND (@folders IS NULL OR cwd IN (SELECT value FROM json_each(@folders)))
     ORDER BY modified_at DESC LIMIT @count`,
    { count, folders: folders ? JSON.stringify(folders) : null },
  );
}

/** The rows of a root's sessions that only the vault has, and that were active after a time. */
export function keptRows(index: Index, root: RootName, after: number): number[] {
  const sql = `SELECT source FROM sessions CROSS JOIN sources ON sources.id = source
    WHERE kept AND modified_at > ? AND root = ?`;
  return index.column(sql, after, findRoot(index, root) ?? -1);
}

export function rowsWithKeys(index: Index, keys: readonly string[]): number[] {
  if (keys.length === 0) return [];
  return index.column(
    `SELECT sources.id FROM roots JOIN sources ON root = roots.id
     WHERE agent || char(10) || roots.path || char(10) || key IN (SELECT value FROM json_each(?))`,
    JSON.stringify(keys),
  );
}

export function newestFirst(a: Session, b: Session): number {
  return b.modifiedAt - a.modifiedAt || (a.path < b.path ? -1 : +(a.path > b.path));
}
