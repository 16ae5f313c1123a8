import type { CommandContext } from "../../command/command-context.ts";
import type { Result } from "../../command/result.ts";
import { getVaultFolder } from "../../config/context.ts";
import { pluralize } from "../../model/amounts.ts";
import { readLessons } from "../../vault/lessons.ts";
import { readCommandRuns, readDirectives, toEvidence } from "./observations.ts";
import type { LessonValues } from "./options.ts";
import { toEvidenceRow, toLessonRows } from "./rows.ts";
import { countDistinctSessions } from "./rules/recurrences.ts";
import { findRelapses } from "./rules/relapses.ts";
import { resolveScopePlace } from "./scope.ts";

export async function runReport(_: LessonValues, run: CommandContext): Promise<Result> {
  const approved = readLessons(getVaultFolder(run.context)).filter(({ state }) => state === "approved");
  const start = approved.reduce((first, each) => Math.min(first, each.approvedAt ?? each.createdAt), Infinity);
  const history = await run.history();
  const sessions = history.catalog.sessions.filter(({ modifiedAt }) => modifiedAt >= start);
  const { rules } = resolveScopePlace(run.context);
  const found = findRelapses(approved, readDirectives(history, sessions), readCommandRuns(history, sessions), rules);
  run.note(`${found.length} of ${pluralize(approved.length, "approved lesson")} came up again after approval.`);
  const lessons = found.map(({ lesson }) => lesson);
  const { rows } = toLessonRows(lessons, run);
  return {
    type: "rows",
    look: "table",
    columns: ["id", "scope", "corrections", "failures", "sessions", "last_at", "rule"],
    named: ["approved_at", "evidence"],
    rows: found.map(({ corrections, failures }, at) => {
      const all = [...corrections, ...failures];
      const evidence = toEvidence(history, all).filter(({ position }) => position !== undefined);
      return {
        ...rows[at],
        corrections: corrections.length,
        failures: failures.length,
        sessions: countDistinctSessions(all),
        last_at: new Date(all.reduce((last, each) => Math.max(last, each.at), 0)),
        evidence: evidence.map(toEvidenceRow),
      };
    }),
  };
}
