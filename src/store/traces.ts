/** What sessions did near a change to a repository, answered from tables. */
import type { Index } from "./database.ts";

export type EditTrace = [row: number, entry: number, at: number | null, path: string];

/** Every successful change to a file whose path has one of these names in it. */
export function editsNaming(index: Index, names: readonly string[]): EditTrace[] {
  return index.rows(
    `SELECT source, entry, at, path FROM files CROSS JOIN calls USING (source, entry)
     WHERE EXISTS (SELECT 1 FROM json_each(?) name WHERE instr(files.path, name.value))
       AND action IN ('edit', 'write') AND failed = 0`,
    JSON.stringify(names),
  );
}

export function gitCommands(index: Index, row: number): [entry: number, command: string][] {
  return index.rows("SELECT entry, command FROM calls WHERE source = ? AND instr(command, 'git')", row);
}

/** The last prompt or call within a period, from an entry on. */
export function lastActivity(index: Index, row: number, from: number, start: number, end: number): number | null {
  const sql = `SELECT max(entry) FROM (SELECT source, entry, at FROM prompts UNION ALL SELECT source, entry, at FROM calls)
    WHERE source = ? AND entry >= ? AND at BETWEEN ? AND ?`;
  return index.value<number | null>(sql, row, from, start, end) ?? null;
}

/** The last prompt up to an entry and a time. */
export function promptUpTo(index: Index, row: number, entry: number, at: number | null): number | null {
  const sql = "SELECT max(entry) FROM prompts WHERE source = ? AND entry <= ? AND coalesce(at <= ?, 1)";
  return index.value<number | null>(sql, row, entry, at) ?? null;
}
