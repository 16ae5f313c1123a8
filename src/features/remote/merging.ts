/** Makes one listing out of those of several machines, in the command's own order and under its limits. */

import type { Command, Run } from "../../command/declare.ts";
import { fieldNamed, sorted } from "../../command/listing.ts";
import type { AnyValues } from "../../command/options.ts";
import type { Row, Rows } from "../../command/result.ts";
import { list, number, text } from "../../model/json.ts";
import { byRank } from "../../search/ranking.ts";
import { describeResults, USUAL_MAX_RESULTS } from "../sessions/find.ts";
import { USUAL_MAX_MATCHES } from "../sessions/search.ts";
import { type Gathered, gather, type Part } from "./machines.ts";

type Merging = Readonly<{ command: Command; values: AnyValues; note: Run["note"] }>;

const rowsIn = (answers: readonly Gathered[]) => answers.flatMap(({ rows }) => rows);
const newestFirst = (rows: readonly Row[]) =>
  sorted(rows, (row) => row.modified_at ?? row.last_modified_at ?? null, {});

function byField(answers: readonly Gathered[], { command, values }: Merging): Row[] {
  const rows = newestFirst(rowsIn(answers));
  const typed = text(values.sort);
  const name = typed === undefined ? undefined : fieldNamed(command.fields ?? {}, typed);
  const field = (row: Row) => (name ? row[name] : (row.modified_at ?? row.last_modified_at)) ?? null;
  return sorted(rows, field, { asc: values.asc === true });
}

function firstMatches(answers: readonly Gathered[], { values, note }: Merging): Row[] {
  const rows = newestFirst(rowsIn(answers));
  const most = (number(values.max_matches) ?? USUAL_MAX_MATCHES) || rows.length;
  if (values.max_matches === undefined && rows.length > most)
    note(`Stopped at ${most} matches. --max-matches 0 gives all.`);
  return rows.slice(0, most);
}

function bestResults(answers: readonly Gathered[], { values, note }: Merging): Row[] {
  const rank = (row: Row) => list(row.rank).map((part) => number(part) ?? 0);
  const rows = rowsIn(answers).sort((a, b) => byRank(rank(a), rank(b)));
  const shown = rows.slice(0, (number(values.max_results) ?? USUAL_MAX_RESULTS) || undefined);
  const total = answers.reduce((sum, { rows }) => sum + (number(rows[0]?.total) ?? 0), 0);
  const understood = [...new Set(shown.flatMap((row) => list(row.understood).flatMap((each) => text(each) ?? [])))];
  const isCounted = rows.every((row) => row.counted === true);
  for (const line of describeResults({ understood, shown: shown.length, total, isCounted })) note(line);
  return shown;
}

function totals(answers: readonly Gathered[]): Row[] {
  const byAgent = new Map<unknown, Row>();
  for (const row of sorted(rowsIn(answers), ({ latest }) => latest ?? null, {})) {
    const newer = byAgent.get(row.agent);
    const sessions = (number(newer?.sessions) ?? 0) + (number(row.sessions) ?? 0);
    byAgent.set(row.agent, { ...(newer ?? row), sessions });
  }
  return sorted([...byAgent.values()], ({ sessions }) => sessions ?? null, {});
}

export async function merged(parts: readonly Part[], merging: Merging): Promise<Rows> {
  const { command, values } = merging;
  const searches = command.name === "search";
  // One match more than the usual limit shows whether that limit was reached.
  const more = searches ? { max_matches: values.max_matches ?? USUAL_MAX_MATCHES + 1 } : {};
  const answers = await gather(
    command,
    parts.map((part) => ({ ...part, values: { ...part.values, ...more } })),
  );
  const head = answers[0]?.head;
  if (!head) throw new RangeError("No machine was asked");
  if (command.name === "agent") return { ...head, rows: totals(answers) };
  const merge = searches ? firstMatches : command.name === "find" ? bestResults : byField;
  const rows = merge(answers, merging);
  if (values.fields || head.columns.includes("remote")) return { ...head, rows };
  // A table has no heading in which to name the machine.
  if (command.name === "project") return { ...head, rows, columns: [...head.columns, "remote"] };
  return { ...head, rows, named: [...(head.named ?? []), "remote"] };
}
