/** Counts the records of a source whose type its reader does not know. */
import { formatNumber } from "../../model/amounts.ts";
import { asRecord, type Json } from "../../model/json.ts";
import { UNKNOWN_FORMAT } from "../../model/session.ts";
import type { KnownFormat } from "../agent.ts";

/** `spoken` counts the unknown records that have a field for a message. `types` names the first few. */
export type RecordCounts = { total: number; unknown: number; spoken: number; types: string[] };

const NAMED_TYPES = 3;
const MESSAGE_FIELDS = ["message", "content", "text", "parts", "role"];

export const createRecordCounts = (): RecordCounts => ({ total: 0, unknown: 0, spoken: 0, types: [] });

export function countRecord(counts: RecordCounts, row: Json, known: NonNullable<KnownFormat["records"]>): void {
  const found = known.getType(row);
  const type = typeof found === "string" || typeof found === "number" ? String(found) : "";
  counts.total += 1;
  if (known.types.test(type)) return;
  counts.unknown += 1;
  const holders = [row, asRecord(row.payload), asRecord(row.data)];
  if (holders.some((holder) => MESSAGE_FIELDS.some((field) => field in holder))) counts.spoken += 1;
  const isNew = /^[\w$./:-]{1,40}$/.test(type) && !counts.types.includes(type);
  if (isNew && counts.types.length < NAMED_TYPES) counts.types.push(type);
}

/**
 * Agents add bookkeeping types with every release, so a few unknown records are normal. The threshold is lower for a
 * source with no conversation, which would otherwise look empty.
 */
export function describeUnknownRecords(
  { total, unknown, spoken, types }: RecordCounts,
  isEmpty: boolean,
): string | null {
  const isMostly = 2 * unknown >= total && unknown >= (isEmpty ? 2 : 5);
  if (!isMostly && !(isEmpty && spoken >= 2)) return null;
  const named = types.length > 0 ? ` (${types.join(", ")})` : "";
  return `${UNKNOWN_FORMAT}${formatNumber(unknown)} of ${formatNumber(total)} records have a type that ah does not know${named}`;
}
