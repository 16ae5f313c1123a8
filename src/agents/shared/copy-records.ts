/** Copies the start of a JSON lines transcript, for a fork in the agent's own format. */
import { asTime, type Json } from "../../model/json.ts";
import type { Turn } from "../writer.ts";
import { readRecords, UNCOUNTED } from "./lines.ts";

export type TurnRules = Readonly<{
  isPrompt(row: Json): boolean;
  /** Whether this record takes the conversation back to an earlier point. */
  isRewind(row: Json, previous: Json): boolean;
}>;

export function listRecords(path: string): Json[] {
  const rows: Json[] = [];
  readRecords(path, UNCOUNTED, (row) => rows.push(row));
  return rows;
}

/** Returns the records up to the end of a turn, or undefined if their `timestamp`s do not identify its prompts. */
export function cutAfterTurn(rows: readonly Json[], { prompt, next }: Turn, rules: TurnRules): Json[] | undefined {
  const findPrompt = (at: number | null) => {
    const found = rows.filter((row) => at !== null && rules.isPrompt(row) && asTime(row.timestamp) === at);
    return found.length === 1 && found[0] ? rows.indexOf(found[0]) : -1;
  };
  const [start, end] = [findPrompt(prompt.at), next ? findPrompt(next.at) : rows.length];
  if (start < 0 || end <= start) return undefined;
  // A fork at a turn that was rewound later must not hold the rewind.
  const rewind = rows.findIndex((row, i) => i > start && i < end && rules.isRewind(row, rows[i - 1] ?? {}));
  return rows.slice(0, rewind < 0 ? end : rewind);
}

export const toJsonLines = (rows: readonly Json[]) => rows.map((row) => `${JSON.stringify(row)}\n`);
