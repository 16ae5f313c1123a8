/** Queries tool calls across sessions, without decompressing any text. */
import type { Action, Time, ToolResult } from "../model/event.ts";
import { EDITED, IN_SOURCES } from "./calls.ts";
import type { Index } from "./database.ts";

export type CallRecord = Readonly<{
  source: number;
  entry: number;
  at: Time;
  name: string;
  action: Action;
  command: string | null;
  folder: string | null;
  /** The entry that answered it. */
  result: number | null;
  /** The text kind of that entry. */
  resultKind: number | null;
  failed: boolean;
  cause: ToolResult["cause"];
  exitCode: number | null;
}>;

export type CallFilter = Readonly<{
  failed?: boolean;
  /** The command contains one of these, ignoring ASCII case. */
  commandHolds?: readonly string[];
}>;

type Maybe<T> = T | null;
type Outcome = [
  result: Maybe<number>,
  failed: Maybe<number>,
  exitCode: Maybe<number>,
  Maybe<ToolResult["cause"]>,
  Maybe<number>,
];
type Columns = [number, number, Time, string, Action, command: Maybe<string>, folder: Maybe<string>, ...Outcome];

/** The calls of this many sessions are read at a time, since they cross from SQLite as one string. */
export const SESSIONS_PER_BATCH = 200;

const COLUMNS = "source, entry, at, name, action, command, folder, result, failed, exit_code, cause, result_kind";

function toCallRecord(row: readonly [...Columns, ...unknown[]]): CallRecord {
  const [source, entry, at, name, action, command, folder, result, failed, exitCode] = row;
  const [cause, resultKind] = [row[10] ?? undefined, row[11]];
  return {
    source,
    entry,
    at,
    name,
    action,
    command,
    folder,
    result,
    resultKind,
    failed: failed === 1,
    exitCode,
    cause,
  };
}

/** The calls of the sessions in `rows`, those of each session in order. */
export function readCallRecords(index: Index, rows: readonly number[], filter: CallFilter = {}): CallRecord[] {
  const { failed, commandHolds } = filter;
  const holds = commandHolds && `command IS NOT NULL AND (${commandHolds.map(() => "command LIKE ?").join(" OR ")})`;
  const tests = [IN_SOURCES, failed && "failed", holds].filter(Boolean);
  const sql = `SELECT json_group_array(json_array(${COLUMNS}))
    FROM (SELECT * FROM calls WHERE ${tests.join(" AND ")} ORDER BY source, entry)`;
  const patterns = commandHolds?.map((hint) => `%${hint}%`) ?? [];
  const sorted = rows.toSorted((a, b) => a - b);
  const batches: CallRecord[][] = [];
  for (let start = 0; start < sorted.length; start += SESSIONS_PER_BATCH) {
    const batch = JSON.stringify(sorted.slice(start, start + SESSIONS_PER_BATCH));
    batches.push(index.queryJsonList<Columns>(sql, batch, patterns).map(toCallRecord));
  }
  return batches.flat();
}

/** The sessions in `rows` that have calls, each with the time of its latest one. The latest come first. */
export function listLastCallTimes(index: Index, rows: readonly number[]): [row: number, at: number][] {
  const sql = `SELECT json_group_array(json_array(source, at)) FROM (
    SELECT source, (SELECT max(ifnull(at, modified_at)) FROM calls WHERE calls.source = sessions.source) AS at
    FROM sessions WHERE ${IN_SOURCES}) WHERE at IS NOT NULL`;
  return index.queryJsonList<[number, number]>(sql, JSON.stringify(rows)).sort((a, b) => b[1] - a[1]);
}

/** Each call with each file that it names. `pathHolds` is like `commandHolds`. */
export function readFileCalls(
  index: Index,
  rows: readonly number[],
  { edited = false, pathHolds = "" } = {},
): [path: string, call: CallRecord][] {
  const sql = `SELECT json_group_array(json_array(${COLUMNS}, path)) FROM files CROSS JOIN calls USING (source, entry)
    WHERE ${IN_SOURCES} AND path LIKE ? ${edited ? `AND ${EDITED}` : ""}`;
  return index
    .queryJsonList<[...Columns, string]>(sql, JSON.stringify(rows), `%${pathHolds}%`)
    .map((row) => [row[12], toCallRecord(row)]);
}

/** Whether a session's tools named this path as a file, or named a file below it. */
export function findRecordedKind(index: Index, row: number, path: string): "file" | "folder" | undefined {
  const sql =
    "SELECT path FROM files WHERE source = ? AND (path = ? OR substr(path, 1, length(?) + 1) IN (?, ?)) LIMIT 1";
  const [found] = index.queryColumn<string>(sql, row, path, path, `${path}/`, `${path}\\`);
  return found === undefined ? undefined : found === path ? "file" : "folder";
}

export function listCallFiles(index: Index, { source, entry }: CallRecord): string[] {
  return index.queryColumn("SELECT path FROM files WHERE source = ? AND entry = ?", source, entry);
}
