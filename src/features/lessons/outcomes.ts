/** The output that mining and importing share. */

import type { CommandContext } from "../../command/command-context.ts";
import type { Row, Rows } from "../../command/result.ts";
import { pluralize } from "../../model/amounts.ts";
import type { ProposalOutcome } from "../../vault/lessons.ts";
import { toLessonRows } from "./rows.ts";

/** Returns a row for each lesson, with the `more` fields of its first proposal. Refused proposals are only counted. */
export function toProposalRows(
  outcomes: readonly ProposalOutcome[],
  more: readonly Row[],
  shown: readonly string[],
  run: CommandContext,
): Rows {
  const refusals = new Map<string, number>();
  const kept = new Map<string, Extract<ProposalOutcome, { lesson: unknown }> & { more?: Row }>();
  outcomes.forEach((each, at) => {
    if (each.outcome === "refused") refusals.set(each.reason, (refusals.get(each.reason) ?? 0) + 1);
    else kept.set(each.lesson.id, { ...each, more: more[at], ...kept.get(each.lesson.id), lesson: each.lesson });
  });
  const found = [...kept.values()];
  const added = found.filter(({ outcome }) => outcome === "new").length;
  for (const [reason, count] of refusals) run.note(`Refused ${count}: the text ${reason}.`);
  const next = added > 0 ? " Agents get none of them until you run: ah lesson approve ID" : "";
  run.note(`${pluralize(added, "new candidate")}; ${found.length - added} already known.${next}`);
  const result = toLessonRows(
    found.map(({ lesson }) => lesson),
    run,
  );
  const columns = ["id", "outcome", "state", "scope", ...shown, "trigger", "rule"];
  const others = [...result.columns, ...(result.named ?? []), ...Object.keys(more[0] ?? {})];
  return {
    ...result,
    columns,
    named: others.filter((name) => !columns.includes(name)),
    rows: result.rows.map((row, at) => ({ ...row, ...found[at]?.more, outcome: found[at]?.outcome ?? null })),
  };
}
