/** The finished runs of one command, over all sessions. A call that was refused or cancelled says nothing about it. */
import type { Session } from "../model/session.ts";
import type { Index } from "./database.ts";

/** `entry` is the number of the run's result. */
export type CommandRun = Readonly<{
  source: number;
  entry: number;
  at: number;
  failed: boolean;
  exitCode: number | null;
  agent: string;
}>;

const FOLDER = "coalesce(folder, cwd)";
const RUNS = `FROM calls INDEXED BY calls_by_command CROSS JOIN sessions USING (source)
  WHERE length(command) = length(@command) AND substr(command, -24) = substr(@command, -24) AND command = @command
  AND failed IS NOT NULL AND cause IS NULL AND entry >= own_from`;

/** The folders in which a command has run, or none if it never failed. */
export function listFailingFolders(index: Index, command: string): string[] {
  const sql = `SELECT ${FOLDER}, max(failed) ${RUNS} AND ${FOLDER} IS NOT NULL GROUP BY 1`;
  const rows = index.queryRows<[string, number]>(sql, { command });
  return rows.some(([, failed]) => failed) ? rows.map(([folder]) => folder) : [];
}

/** Newest first. */
export function listCommandRuns(index: Index, command: string, folders: readonly string[], most: number): CommandRun[] {
  const sql = `SELECT source, result, coalesce(at, modified_at), failed, exit_code,
      (SELECT agent FROM sources JOIN roots ON roots.id = root WHERE sources.id = source)
    ${RUNS} AND ${FOLDER} IN (SELECT value FROM json_each(@folders)) ORDER BY 3 DESC, entry DESC LIMIT @most`;
  const values = { command, folders: JSON.stringify(folders), most };
  return index
    .queryRows<[number, number, number, number, number | null, string]>(sql, values)
    .map(([source, entry, at, failed, exitCode, agent]) => ({ source, entry, at, failed: !!failed, exitCode, agent }));
}

export type Ancestor = Pick<Session, "key" | "kept" | "cwd" | "otherFolders">;

/** A session, and those that it descends from as a subagent, a fork or a copy. */
export function readAncestry(index: Index, source: number): Ancestor[] {
  const sql = `WITH RECURSIVE line (source, parent, original) AS (
      SELECT source, parent_id, coalesce(forked_from, copied_from) FROM sessions WHERE source = ?
      UNION SELECT sessions.source, parent_id, coalesce(forked_from, copied_from)
      FROM line JOIN sessions ON sessions.id IN (parent, original)
      UNION SELECT sessions.source, parent_id, coalesce(forked_from, copied_from)
      FROM line JOIN links ON links.source = line.source AND kind IN ('copy', 'copy-ancestor')
      JOIN sessions ON sessions.id IN (value, substr(value, instr(value, ':') + 1)))
    SELECT agent || char(10) || roots.path || char(10) || key, kept, cwd, other_folders
    FROM line JOIN sessions USING (source) JOIN sources ON sources.id = source JOIN roots ON roots.id = root`;
  return index
    .queryRows<[string, number, string | null, string | null]>(sql, source)
    .map(([key, kept, cwd, others]) => ({ key, kept: kept === 1, cwd, otherFolders: JSON.parse(others || "[]") }));
}
