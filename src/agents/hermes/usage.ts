import type { Time, Usage } from "../../model/event.ts";
import { asNumber, asTime, type Json } from "../../model/json.ts";
import type { DatabaseReader } from "../shared/database.ts";
import { createUsage, hasTokens } from "../shared/events.ts";

const TOKENS = ["input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens"];
export const AMOUNTS = [...TOKENS, "estimated_cost_usd", "actual_cost_usd"];
export const BY_MODEL = "session_model_usage";

export const hasUsageByModel = (tables: DatabaseReader) => tables.listColumns(BY_MODEL).size > 0;

/** Hermes stores input without cached tokens, and output with reasoning. */
function toUsage(row: Json, at: Time): Usage[] {
  const counts = TOKENS.map((name) => row[name]);
  const usage = createUsage(at, row.model, counts);
  const costUsd = asNumber(row.actual_cost_usd) || asNumber(row.estimated_cost_usd) || undefined;
  return hasTokens(usage) ? [{ ...usage, summed: true, costUsd }] : [];
}

/**
 * Per-model rows that name a task, such as a title or a summary, are additional to the session's totals. The other rows
 * are included in the totals, and omit what a session used before that table existed.
 */
export function readHermesUsage(session: Json, tables: DatabaseReader, lastAt: Time): Usage[] {
  const columns = tables.buildColumnList(BY_MODEL, ["model", "task", "last_seen", ...AMOUNTS]);
  const select = `SELECT ${columns} FROM ${BY_MODEL} WHERE session_id = ?`;
  const rows = hasUsageByModel(tables) ? [...tables.queryRows(select, session.id)] : [];
  const included = rows.filter((row) => !row.task);
  const findRemainder = (name: string) =>
    included.reduce((left, row) => Math.max(0, left - (asNumber(row[name]) ?? 0)), asNumber(session[name]) ?? 0);
  const remainder = { model: session.model, ...Object.fromEntries(AMOUNTS.map((name) => [name, findRemainder(name)])) };
  return [...toUsage(remainder, lastAt), ...rows.flatMap((row) => toUsage(row, asTime(row.last_seen) ?? lastAt))];
}
