/** The sessions that one action works on: the checked rows, or else the selected one. */
import { formatNumber, pluralize } from "../model/amounts.ts";
import { groupBy } from "../model/group-by.ts";
import { shorten } from "../model/safe-text.ts";
import { describeError } from "../model/user-error.ts";
import type { ListRow } from "./protocol.ts";

/** `skipped` collects the rows that the action was refused for or failed on. */
export type Batch = Readonly<{
  rows: readonly ListRow[];
  skipped: readonly Readonly<{ row: ListRow; reason: string }>[];
}>;

const REASONS_SHOWN = 4;

export const toBatch = (rows: readonly ListRow[]): Batch => ({ rows, skipped: [] });

/** Skips each row for which `explain` gives a reason. */
export function skipRows(batch: Batch, explain: (row: ListRow) => string | null | undefined): Batch {
  const [rows, skipped]: [ListRow[], Batch["skipped"][number][]] = [[], [...batch.skipped]];
  for (const row of batch.rows) {
    const reason = explain(row);
    if (reason) skipped.push({ row, reason });
    else rows.push(row);
  }
  return { rows, skipped };
}

/** Runs `work` on one row after another, and skips those for which it throws. */
export async function runBatch(batch: Batch, work: (row: ListRow) => Promise<unknown>): Promise<Batch> {
  const reasons = new Map<ListRow, string>();
  for (const row of batch.rows) await work(row).catch((error) => reasons.set(row, describeError(error)));
  return skipRows(batch, (row) => reasons.get(row));
}

/** The batch's row, if the action was asked for just one. */
export function getOnlyRow({ rows, skipped }: Batch): ListRow | undefined {
  return rows.length + skipped.length === 1 ? rows[0] : undefined;
}

export const quoteTitle = ({ session }: ListRow) => `"${shorten(session.title, 40)}"`;

/** `"Fix the login"`, `3 sessions` or `3 of 5 sessions`. */
export function nameBatch(batch: Batch): string {
  const { rows, skipped } = batch;
  const only = getOnlyRow(batch);
  if (only) return quoteTitle(only);
  const all = pluralize(rows.length + skipped.length, "session");
  return skipped.length > 0 ? `${formatNumber(rows.length)} of ${all}` : all;
}

/** One sentence for each reason, the most frequent first. */
function explainSkipped({ skipped }: Batch): string[] {
  const groups = [...groupBy(skipped, ({ reason }) => reason)].sort((a, b) => b[1].length - a[1].length);
  const sentences = groups.slice(0, REASONS_SHOWN).map(([reason, [first, ...others]]) => {
    const which = first && others.length === 0 ? quoteTitle(first.row) : formatNumber(others.length + 1);
    return `Skipped ${which}: ${reason.replace(/\.?$/, ".")}`;
  });
  const rest = groups.slice(REASONS_SHOWN).flatMap(([, each]) => each).length;
  return rest > 0 ? [...sentences, `Skipped ${formatNumber(rest)} for other reasons.`] : sentences;
}

/** Adds what was skipped, and why, to the `text` that says what was done. */
export function reportBatch(batch: Batch, text: string) {
  const [first, ...others] = batch.skipped;
  if (!first) return { text, tone: "done" } as const;
  const isAlone = batch.rows.length + others.length === 0;
  return { text: isAlone ? first.reason : [`${text}.`, ...explainSkipped(batch)].join(" "), tone: "error" } as const;
}
