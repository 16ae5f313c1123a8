import type { Run } from "../../command/declare.ts";
import type { Result } from "../../command/result.ts";
import { vaultFolder } from "../../config/context.ts";
import { counted } from "../../model/amounts.ts";
import { readLessons } from "../../vault/lessons.ts";
import { evidenceOf, runsIn, sayingsIn } from "./observations.ts";
import type { LessonValues } from "./options.ts";
import { evidenceRow, lessonRows } from "./rows.ts";
import { sessionCount } from "./rules/recurrences.ts";
import { relapsesOf } from "./rules/relapses.ts";
import { placeOf } from "./scope.ts";

export async function runVerb(_: LessonValues, run: Run): Promise<Result> {
  const approved = readLessons(vaultFolder(run.context)).filter(({ state }) => state === "approved");
  const start = approved.reduce(
    (first, { approvedAt, createdAt }) => Math.min(first, approvedAt ?? createdAt),
    Infinity,
  );
  const history = await run.history();
  const sessions = history.catalog.sessions.filter(({ modifiedAt }) => modifiedAt >= start);
  const { rules } = placeOf(run.context);
  const found = relapsesOf(approved, sayingsIn(history, sessions), runsIn(history, sessions), rules);
  run.note(`${found.length} of ${counted(approved.length, "approved lesson")} came up again after approval.`);
  const { rows } = lessonRows(
    found.map(({ lesson }) => lesson),
    run,
  );
  return {
    type: "rows",
    look: "table",
    columns: ["id", "scope", "corrections", "failures", "sessions", "last_at", "rule"],
    named: ["approved_at", "evidence"],
    rows: found.map(({ corrections, failures }, at) => {
      const all = [...corrections, ...failures];
      const evidence = evidenceOf(history, all).filter(({ position }) => position !== undefined);
      return {
        ...rows[at],
        corrections: corrections.length,
        failures: failures.length,
        sessions: sessionCount(all),
        last_at: new Date(all.reduce((last, each) => Math.max(last, each.at), 0)),
        evidence: evidence.map(evidenceRow),
      };
    }),
  };
}
