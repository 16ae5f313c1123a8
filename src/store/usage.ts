/** Sums of the responses that sessions own. */

import type { Usage } from "../model/event.ts";
import { hashText } from "../model/hash.ts";
import { FIVE_HOURS_IN_MINUTES } from "../model/limits.ts";
import type { Period } from "../model/time-spec.ts";
import { EDITED, ERRORED, IN_SOURCES, QUARTER_HOUR } from "./calls.ts";
import type { Index } from "./database.ts";

/** With `splitsAtResets`, no sum holds responses from both sides of a recorded reset of a 5-hour window. */
export type SumPeriod = Period & Readonly<{ splitsAtResets?: boolean }>;

export type UsageSum = [
  source: number,
  model: string | null,
  at: number,
  requestSize: number,
  responses: number,
  input: number,
  output: number,
  cacheRead: number,
  cacheWrite: number,
  cacheWriteHour: number,
  recordedUsd: number | null,
  tier: string | null,
  webSearches: number,
  partial: number,
];

/** `isInherited`: a session that began earlier has a total of the same run, which this one may include. */
export type StoredTotal = Readonly<
  Record<"input" | "output" | "cacheRead" | "cacheWrite" | "costUsd", number | null> & {
    source: number;
    model: string;
    webSearches: number;
    isInherited: number;
  }
>;

const SUMS = `source, model, min(time), max(size), count(*),
  total(input), total(output), total(cache_read), total(cache_write), total(cache_write_hour), sum(recorded),
  tier, total(web_searches), max(partial)`;
const ALIKE = `source, CAST(time / ${QUARTER_HOUR} AS INTEGER), model, tier, recorded IS NULL`;

/** A response without a time gets its session's. Agents record a cost of 0 when they do not know the price. */
const buildResponsesSql = (sources: string) => `(
  SELECT *, coalesce(at, (SELECT modified_at FROM sessions WHERE source = usage.source)) AS time,
    iif(cost_usd > 0, cost_usd, NULL) AS recorded,
    iif(summed, 0, ifnull(input, 0) + ifnull(cache_read, 0) + ifnull(cache_write, 0)) AS size
  FROM usage WHERE ${sources} AND own AND (input OR output OR cache_read OR cache_write OR web_searches OR cost_usd > 0))`;

const REVISED = `entry, at, model, input, output, cache_read, cache_write, cost_usd, cache_write_hour, tier, web_searches, partial`;
const ADD_USAGE = `INSERT INTO usage (source, number, response, summed, background, ${REVISED})
  VALUES (?, ?, ?, ?, ?, ${REVISED.replace(/\w+/g, "?")})
  ON CONFLICT (response, source) WHERE response IS NOT NULL
  DO UPDATE SET (${REVISED}) = (${REVISED.replace(/\w+/g, "excluded.$&")})`;

export function addUsage(index: Index, source: number, number: number, entry: number, usage: Usage): void {
  const { responseId, at, model, input, output, cacheRead, cacheWrite, costUsd = null, tier = null } = usage;
  index.run(
    ADD_USAGE,
    [source, number, responseId ? hashText(responseId) : null, usage.summed ? 1 : 0, +(usage.purpose === "background")],
    [entry, at, model, input, output, cacheRead, cacheWrite, costUsd],
    [Math.min(usage.cacheWriteHour ?? 0, cacheWrite ?? 0), tier, usage.webSearches ?? 0, usage.partial ? 1 : 0],
  );
}

export function putRunningTotal(index: Index, source: number, total: Usage): void {
  const { run = "", model, input, output, cacheRead, cacheWrite, webSearches = 0, costUsd = null } = total;
  const values = [source, run, model ?? "", input, output, cacheRead, cacheWrite, webSearches, costUsd];
  index.run("REPLACE INTO running_totals VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", values);
}

export function listRunningTotals(index: Index, sources: readonly number[]): StoredTotal[] {
  const sql = `SELECT json_group_array(json_object(
      'source', source, 'model', mine.model, 'input', input, 'output', output, 'cacheRead', cache_read,
      'cacheWrite', cache_write, 'webSearches', web_searches, 'costUsd', cost_usd,
      'isInherited', EXISTS (SELECT 1 FROM running_totals theirs JOIN sessions them USING (source)
        WHERE theirs.run = mine.run AND coalesce(them.forked_from, them.copied_from) IS NULL
          AND (them.created_at, them.id) < (me.created_at, me.id))))
    FROM running_totals mine JOIN sessions me USING (source) WHERE ${IN_SOURCES}`;
  return index.queryJsonList(sql, JSON.stringify(sources));
}

/** Attributes the usage of a source without a session to its parent. Without `parentId`, it removes that link. */
export function putUnlistedUsage(index: Index, source: number, parentId: string | undefined): void {
  if (parentId === undefined) index.run("DELETE FROM unlisted_usage WHERE source = ?", source);
  else {
    index.run("REPLACE INTO unlisted_usage VALUES (?, ?)", source, parentId);
    sumUsage(index, source);
  }
}

/** The sources without a session whose usage counts for one of these. */
export function listUnlistedUsage(index: Index, sources: readonly number[]): [source: number, parent: number][] {
  const sql = `SELECT unlisted.source, min(sessions.source)
    FROM sessions CROSS JOIN unlisted_usage unlisted ON unlisted.parent_id = sessions.id
    JOIN sources own ON own.id = unlisted.source JOIN sources parent ON parent.id = sessions.source AND parent.root = own.root
    WHERE sessions.${IN_SOURCES} GROUP BY 1`;
  return index.queryRows(sql, JSON.stringify(sources));
}

/** Whether the agent recorded fewer tokens than one of these sources used. */
export function hasPartialUsage(index: Index, sources: readonly number[]): boolean {
  const sql = `SELECT EXISTS (SELECT 1 FROM usage WHERE ${IN_SOURCES} AND own AND partial AND NOT background)`;
  return index.queryValue<number>(sql, JSON.stringify(sources)) === 1;
}

export function sumUsage(index: Index, source: number): void {
  index.run("DELETE FROM usage_sums WHERE source = ?", source);
  const sums = `SELECT ${SUMS}, max(time), min(size) FROM ${buildResponsesSql("source = ?")} GROUP BY ${ALIKE}`;
  index.run(`INSERT INTO usage_sums ${sums}`, source);
}

export function listUsageModels(index: Index, sources: readonly number[]): string[] {
  const sql = `SELECT DISTINCT model FROM usage_sums WHERE ${IN_SOURCES} AND model IS NOT NULL`;
  return index.queryColumn(sql, JSON.stringify(sources));
}

/**
 * Sums responses that share a price: the same model, the same quarter hour, and the same side of each request size in
 * `steps`. Stored sums are used, except for a source where a step or an end of the period splits one.
 */
export function readUsageSums(
  index: Index,
  sources: readonly number[],
  { start, end, splitsAtResets }: SumPeriod,
  steps: readonly number[],
): UsageSum[] {
  const buildTierSql = (size: string) => [-1, ...steps].map((step) => `(${size} > ${Number(step)})`).join(" + ");
  const stored = `FROM usage_sums WHERE ${IN_SOURCES} AND last_at >= @start AND first_at < @end`;
  const buildResetSql = (time: string) =>
    splitsAtResets
      ? `(SELECT min(resets_at) FROM limits WHERE minutes = ${FIVE_HOURS_IN_MINUTES} AND resets_at > ${time})`
      : "NULL";
  const isCut = `first_at < @start OR last_at >= @end OR ${buildTierSql("smallest")} <> ${buildTierSql("largest")}
    OR ${buildResetSql("first_at")} <= last_at`;
  const cut = new Set(
    index.queryColumn<number>(`SELECT source ${stored} AND (${isCut})`, JSON.stringify(sources), { start, end }),
  );
  const whole = index.queryRows<UsageSum>(
    `SELECT source, model, first_at, largest, responses, input, output, cache_read, cache_write, cache_write_hour, cost_usd,
       tier, web_searches, partial ${stored}`,
    JSON.stringify(sources.filter((source) => !cut.has(source))),
    { start, end },
  );
  const parted = index.queryRows<UsageSum>(
    `SELECT ${SUMS} FROM ${buildResponsesSql(IN_SOURCES)} WHERE time >= @start AND time < @end
     GROUP BY ${ALIKE}, ${buildTierSql("size")}, ${buildResetSql("time")}`,
    JSON.stringify([...cut]),
    { start, end },
  );
  return whole.concat(parted);
}

/** The SQL for the sources' own calls in a period. Its parameters are the sources, the start and the end. */
const buildOwnCallsSql = (tables: string) => `FROM sessions CROSS JOIN ${tables}
  WHERE sessions.${IN_SOURCES} AND calls.entry >= own_from
    AND coalesce(at, modified_at) >= ? AND coalesce(at, modified_at) < ?`;

type ToolCount = [name: string, calls: number, part: number];
type FileCount = [path: string, calls: number, reads: number, edits: number];

/** Each tool with its calls and failures, the most used first. */
export function countToolCalls(index: Index, sources: readonly number[], { start, end }: Period): ToolCount[] {
  const sql = `SELECT name, count(*), total(${ERRORED}) ${buildOwnCallsSql("calls USING (source)")} GROUP BY 1 ORDER BY 2 DESC, 1`;
  return index.queryRows(sql, JSON.stringify(sources), start, end);
}

/** The files that the most calls named, with those calls and the reads and changes among them. */
export function listTopFiles(index: Index, sources: readonly number[], period: Period, most: number): FileCount[] {
  const sql = `SELECT path, count(*), total(action = 'read' AND failed IS NOT 1), total(${EDITED})
    ${buildOwnCallsSql("files USING (source) CROSS JOIN calls USING (source, entry)")} GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT ?`;
  return index.queryRows(sql, JSON.stringify(sources), period.start, period.end, most);
}

/** The sources with a prompt or a call of their own in a period. */
export function listActiveSources(index: Index, sources: readonly number[], { start, end }: Period): number[] {
  const has = (table: string) => `EXISTS (SELECT 1 FROM ${table} WHERE source = sessions.source AND entry >= own_from
    AND coalesce(at, modified_at) >= @start AND coalesce(at, modified_at) < @end)`;
  const sql = `SELECT source FROM sessions WHERE ${IN_SOURCES} AND (${has("prompts")} OR ${has("calls")})`;
  return index.queryColumn(sql, JSON.stringify(sources), { start, end });
}
