/** Queries what sessions did around the time of a change to a repository. */
import type { Index } from "./database.ts";

type CallColumns = [row: number, entry: number, at: number | null];

const buildNameCondition = (column: string) =>
  `EXISTS (SELECT 1 FROM json_each(?) wanted WHERE instr(${column}, wanted.value))`;
/** Each name costs a pass over the table, so a long list is replaced by the empty name, which matches everything. */
const limitNames = (names: readonly string[]) => JSON.stringify(names.length > 16 ? [""] : names);
/** Some formats record no results at all. */
const ANSWERED = `(result IS NOT NULL
  OR NOT EXISTS (SELECT 1 FROM calls other WHERE other.source = calls.source AND other.result IS NOT NULL))`;

/** Every successful change by a tool to a file whose path may have one of these names in it. */
export function findEditsByName(index: Index, names: readonly string[]): [...CallColumns, path: string][] {
  const sql = `SELECT source, entry, at, path FROM files CROSS JOIN calls USING (source, entry)
    WHERE ${buildNameCondition("files.path")} AND action IN ('edit', 'write') AND failed IS NOT 1 AND ${ANSWERED}`;
  return index.queryRows(sql, limitNames(names));
}

/** Every shell line that ran and may have one of these names in it. */
export function findCommandsByName(
  index: Index,
  names: readonly string[],
): [...CallColumns, command: string, failed: number | null][] {
  const sql = `SELECT source, entry, at, command, failed FROM calls
    WHERE command IS NOT NULL AND ${buildNameCondition("command")} AND ${ANSWERED}`;
  return index.queryRows(sql, limitNames(names));
}

export function listGitCommands(index: Index, row: number): [entry: number, command: string][] {
  return index.queryRows("SELECT entry, command FROM calls WHERE source = ? AND instr(command, 'git')", row);
}

/** The last prompt or call within a period, from an entry on. */
export function findLastActivity(index: Index, row: number, from: number, start: number, end: number): number | null {
  const sql = `SELECT max(entry) FROM (SELECT source, entry, at FROM prompts UNION ALL SELECT source, entry, at FROM calls)
    WHERE source = ? AND entry >= ? AND at BETWEEN ? AND ?`;
  return index.queryValue<number | null>(sql, row, from, start, end) ?? null;
}

/** The last prompt up to an entry and a time. */
export function findLastPrompt(index: Index, row: number, entry: number, at: number | null): number | null {
  const sql = "SELECT max(entry) FROM prompts WHERE source = ? AND entry <= ? AND coalesce(at <= ?, 1)";
  return index.queryValue<number | null>(sql, row, entry, at) ?? null;
}
