/** What agents recorded about their plans' limits. */
import { FIVE_HOURS_IN_MINUTES, type LimitReading, type PlanLimit, RESET_JITTER_MS } from "../model/limits.ts";
import type { Period } from "../model/time-spec.ts";
import type { Index } from "./database.ts";

/** The reading replaces the source's earlier one of the same window. */
export function putLimit(index: Index, source: number, { minutes, usedPercent, resetsAt, at }: LimitReading): void {
  const sql = "DELETE FROM limits WHERE source = ? AND minutes = ? AND abs(resets_at - ?) < ?";
  index.run(sql, source, minutes, resetsAt, RESET_JITTER_MS);
  index.run("INSERT INTO limits VALUES (?, ?, ?, ?, ?)", source, minutes, resetsAt, usedPercent, at);
}

type LimitRow = [agent: string, root: string, minutes: number, usedPercent: number, resetsAt: number, at: number];

/** For each root and length of window, the newest reading in a period. */
export function listNewestLimits(index: Index, { start, end }: Period): Omit<PlanLimit, "name">[] {
  const sql = `SELECT agent, roots.path, minutes, used_percent, resets_at, max(at) FROM limits INDEXED BY limits_by_time
    CROSS JOIN sources ON sources.id = source CROSS JOIN roots ON roots.id = root
    WHERE at >= ? AND at < ? GROUP BY 1, 2, 3 ORDER BY 1, 2, 3`;
  return index
    .queryRows<LimitRow>(sql, start, end)
    .map(([agent, root, minutes, usedPercent, resetsAt, at]) => ({ agent, root, minutes, usedPercent, resetsAt, at }));
}

const OF_AGENT = "JOIN sources ON sources.id = source JOIN roots ON roots.id = root WHERE agent = ?";

/** The recorded ends of an agent's 5-hour windows, in order, each with how full its window got. */
export function listRecordedWindows(index: Index, agent: string): [resetsAt: number, usedPercent: number][] {
  const sql = `SELECT resets_at, max(used_percent) FROM limits ${OF_AGENT} AND minutes = ? GROUP BY 1 ORDER BY 1`;
  return index.queryRows(sql, agent, FIVE_HOURS_IN_MINUTES);
}

/** The first and last response of each quarter hour of each of an agent's sessions. */
export function listResponseTimes(index: Index, agent: string): number[] {
  const sql = `SELECT first_at, last_at FROM usage_sums ${OF_AGENT} AND first_at IS NOT NULL`;
  return index.queryRows<[number, number]>(sql, agent).flat();
}

export function hasResponseAfter(
  index: Index,
  { agent, root }: Pick<PlanLimit, "agent" | "root">,
  at: number,
): boolean {
  const sql = `SELECT 1 FROM sessions CROSS JOIN usage_sums USING (source) ${OF_AGENT}
    AND roots.path = ? AND modified_at > ? AND last_at > ?`;
  return index.queryValue(sql, agent, root, at, at) !== undefined;
}
