/** Queries a session's tool calls and times, without decompressing any text. */
import type { Action, Time } from "../model/event.ts";
import type { Range } from "../model/normalize.ts";
import type { Session } from "../model/session.ts";
import type { Index } from "./database.ts";

export const QUARTER_HOUR = 900_000;
export const IN_SOURCES = "source IN (SELECT value FROM json_each(?))";
export const EDITED = "action IN ('edit', 'write') AND failed = 0";
/** A call that was refused or cancelled is no error. */
export const ERRORED = "failed AND cause IS NULL";

export type TouchedFile = Readonly<{ path: string; entry: number; edited: boolean }>;

/** Each file that the session's own calls read or changed, with its first change, else its first reading. */
export function listTouchedFiles(index: Index, session: Session): TouchedFile[] {
  const sql = `SELECT path, min(entry), min(entry) FILTER (WHERE ${EDITED}) FROM files JOIN calls USING (source, entry)
    WHERE source = ? AND entry >= ? GROUP BY path ORDER BY 3, 2`;
  const rows = index.queryRows<[string, number, number | null]>(sql, session.row, session.ownFrom);
  return rows.map(([path, first, edit]) => ({ path, entry: edit ?? first, edited: edit !== null }));
}

export function listEditedFiles(index: Index, session: Session): string[] {
  return listTouchedFiles(index, session).flatMap(({ path, edited }) => (edited ? path : []));
}

/** Each change of a file by the session's own calls, in order. */
export function listEditTimes(index: Index, session: Session): [path: string, at: number | null][] {
  const sql = `SELECT path, at FROM files JOIN calls USING (source, entry)
    WHERE source = ? AND entry >= ? AND ${EDITED} ORDER BY entry`;
  return index.queryRows(sql, session.row, session.ownFrom);
}

/** The time of each of the session's own calls. */
export function listCallTimes(index: Index, session: Session): (number | null)[] {
  return index.queryColumn("SELECT at FROM calls WHERE source = ? AND entry >= ?", session.row, session.ownFrom);
}

export function listCommandsRun(index: Index, session: Session): [entry: number, command: string][] {
  const sql = "SELECT entry, command FROM calls WHERE source = ? AND entry >= ? AND command IS NOT NULL";
  return index.queryRows(sql, session.row, session.ownFrom);
}

export type EndedCommand = [entry: number, command: string, folder: string | null, failed: number];

/** The session's own commands that ran to their end, in order. */
export function listEndedCommands(index: Index, { row, ownFrom }: Session): EndedCommand[] {
  const sql = `SELECT json_group_array(json_array(entry, command, folder, failed)) FROM calls
    WHERE source = ? AND entry >= ? AND command IS NOT NULL AND NOT running AND cause IS NULL`;
  return index.queryJsonList<EndedCommand>(sql, row, ownFrom);
}

type NamedCall = [call: number, result: number | null, name: string, command: string | null];

/** The calls whose tool or command has this word in it, with the entries of their results. */
export function listCallsMentioning(index: Index, { row }: Session, word: string): NamedCall[] {
  const sql = `SELECT entry, result, name, command FROM calls
    WHERE source = @row AND (instr(name, @word) OR instr(command, @word))`;
  return index.queryRows(sql, { row, word });
}

/** Each tool that the session used, with its first call. */
export function listToolsUsed(index: Index, session: Session): [entry: number, name: string][] {
  const sql = "SELECT min(entry), name FROM calls WHERE source = ? AND entry >= ? GROUP BY name";
  return index.queryRows(sql, session.row, session.ownFrom);
}

type ToolCount = [name: string, action: Action, calls: number, errors: number];

/** The sessions' own calls, in the order of each tool's first use. */
export function countCallsByTool(index: Index, sessions: readonly Session[]): ToolCount[] {
  const sql = `SELECT name, action, count(*), total(${ERRORED}) FROM sessions CROSS JOIN calls USING (source)
    WHERE ${IN_SOURCES} AND entry >= own_from GROUP BY 1, 2 ORDER BY min(entry)`;
  return index.queryRows(sql, JSON.stringify(sessions.map(({ row }) => row)));
}

export function listModelsUsed(index: Index, session: Session): string[] {
  const sql = "SELECT DISTINCT model FROM usage WHERE source = ? AND own AND NOT background AND model IS NOT NULL";
  return index.queryColumn(sql, session.row);
}

/** The model behind each call: that of the next response in its turn, since usage follows a response's events. */
export function readCallModels(index: Index, session: Session): Map<number, string | null> {
  const sql = `SELECT entry, 0, NULL, 1, 0 FROM prompts WHERE source = @row
    UNION ALL SELECT entry, 1, NULL, 1, 0 FROM calls WHERE source = @row
    UNION ALL SELECT entry, 0, model, 0, number FROM usage WHERE source = @row AND NOT summed AND NOT background
    ORDER BY 1 DESC, 4 DESC, 5 DESC`;
  const models = new Map<number, string | null>();
  let next: string | null = null;
  for (const [entry, isCall, model] of index.queryRows<[number, number, string | null]>(sql, { row: session.row })) {
    if (isCall) models.set(entry, next);
    else next = model;
  }
  return models;
}

/** Whether one response made both calls. Undefined without usage. */
export function isSameResponse(index: Index, session: Session, first: number, second: number): boolean | undefined {
  const sql = `SELECT entry > @second AND response IS NOT NULL AND NOT summed FROM usage
    WHERE source = @row AND entry > @first AND output IS NOT NULL ORDER BY number LIMIT 1`;
  const [row] = index.queryRows<[number]>(sql, { row: session.row, first, second });
  return row && row[0] === 1;
}

export function listFailedCalls(index: Index, session: Session): number[] {
  return index.queryColumn(`SELECT entry FROM calls WHERE source = ? AND ${ERRORED}`, session.row);
}

export function listEditingCalls(index: Index, session: Session): number[] {
  return index.queryColumn(`SELECT entry FROM calls WHERE source = ? AND ${EDITED}`, session.row);
}

export type CallResultRow = readonly [
  call: number,
  result: number,
  childId: string | null,
  interim: number | null,
  resultKind: number,
  at: Time,
  running: number,
];

/** The calls that have a result. */
export function listAnsweredCalls(index: Index, session: Session): CallResultRow[] {
  const sql = `SELECT json_group_array(json_array(entry, result, child_id, interim, result_kind, answered_at, running))
    FROM calls WHERE source = ? AND result IS NOT NULL`;
  return index.queryJsonList<CallResultRow>(sql, session.row);
}

export function createRewoundTest(index: Index, session: Session): (entry: number) => boolean {
  const ranges = index.queryJsonList<Range>("SELECT rewound FROM timelines WHERE source = ?", session.row);
  return (entry) => ranges.some(([from, to]) => entry >= from && entry < to);
}

/** The starts of the quarter hours in which something was said or done. Every time zone's days start on one. */
export function listActiveTimes(index: Index, session: Session): number[] {
  const quarters = index.queryJsonList<number>("SELECT activity FROM timelines WHERE source = ?", session.row);
  return quarters.map((quarter) => quarter * QUARTER_HOUR);
}

export function getLastPromptTime(index: Index, session: Session): number {
  return index.queryValue<number | null>("SELECT max(at) FROM prompts WHERE source = ?", session.row) ?? 0;
}

/** The time of the first prompt that it did not inherit. */
export function getFirstPromptTime(index: Index, { row, ownFrom }: Session): number | null {
  const sql = "SELECT min(at) FROM prompts WHERE source = ? AND entry >= ?";
  return index.queryValue<number | null>(sql, row, ownFrom) ?? null;
}

/** Those of its own calls that failed, were refused or were cancelled. */
export function countUnsuccessfulCalls(index: Index, { row, ownFrom }: Session): number {
  return index.queryValue<number>("SELECT total(failed) FROM calls WHERE source = ? AND entry >= ?", row, ownFrom) ?? 0;
}

export function listPromptEntries(index: Index, session: Session): number[] {
  return index.queryColumn("SELECT entry FROM prompts WHERE source = ? ORDER BY entry", session.row);
}

export function groupFilesByCall(index: Index, session: Session): Map<number, string[]> {
  const files = new Map<number, string[]>();
  const rows = index.queryRows<[number, string]>("SELECT entry, path FROM files WHERE source = ?", session.row);
  for (const [entry, path] of rows) if (!files.get(entry)?.push(path)) files.set(entry, [path]);
  return files;
}

/** Each tool with `part` in its name, and when a call of it first succeeded in any session. */
export function listFirstUses(index: Index, part: string): [name: string, at: number][] {
  const sql = `SELECT name, min(coalesce(at, modified_at)) FROM calls CROSS JOIN sessions USING (source)
    WHERE instr(name, ?) AND failed = 0 GROUP BY name`;
  return index.queryRows(sql, part);
}
