/** The verbs that search the whole history for what recurs. */

import { createHash } from "node:crypto";
import type { CommandContext } from "../../command/command-context.ts";
import type { Result } from "../../command/result.ts";
import { getVaultFolder } from "../../config/context.ts";
import { pluralize } from "../../model/amounts.ts";
import { asRecord } from "../../model/json.ts";
import type { Lesson, LessonProposal } from "../../model/lesson.ts";
import type { Session } from "../../model/session.ts";
import { changeVaultFile, readVaultFile } from "../../vault/folder.ts";
import { proposeLessons, readLessons } from "../../vault/lessons.ts";
import { readCommandRuns, readDirectives, toEvidence } from "./observations.ts";
import type { LessonValues } from "./options.ts";
import { toEvidenceRow, toLessonRows, toProposalRows } from "./rows.ts";
import { appliesToProject, createLessonFinder, findCoveringScope } from "./rules/matching.ts";
import {
  countDistinctSessions,
  findRecurringDirectives,
  findRecurringFailures,
  type Recurrence,
} from "./rules/recurrences.ts";
import { findRelapses } from "./rules/relapses.ts";
import { resolveScopePlace } from "./scope.ts";
import { dropWithheldLessons } from "./select.ts";

/** Records how much of each session has been mined. Sessions are identified only by a hash of their key. */
const PROGRESS_FILE = "mined.json";

const hashKey = (key: string) => createHash("sha256").update(key).digest("hex").slice(0, 16);

/** Returns the number of a session's first entry that has not been mined. */
function readMiningProgress(vault: string): (key: string) => number {
  const counts = asRecord(readVaultFile(vault, PROGRESS_FILE));
  return (key) => Number(counts[hashKey(key)]) || 0;
}

function saveMiningProgress(vault: string, sessions: readonly Session[]): Promise<void> {
  const counts = Object.fromEntries(sessions.map(({ key, entryCount }) => [hashKey(key), entryCount]));
  return changeVaultFile(vault, PROGRESS_FILE, () => counts);
}

const listObservations = ({ observations, fix }: Recurrence) => (fix ? [...observations, fix] : observations);

export async function runMine(values: LessonValues, run: CommandContext): Promise<Result> {
  const { context, now } = run;
  const [vault, { rules }] = [getVaultFolder(context), resolveScopePlace(context)];
  const history = await run.history();
  const { sessions } = history.catalog;
  const from = values.since_last ? readMiningProgress(vault) : () => 0;
  // Old sessions are read too: something said once before the last run and once since has recurred.
  const found = [
    ...findRecurringDirectives(readDirectives(history, sessions)),
    ...findRecurringFailures(readCommandRuns(history, sessions)),
  ]
    .filter((each) => listObservations(each).some(({ session, number }) => number >= from(session)))
    .sort((a, b) => b.observations.length - a.observations.length);
  const findSimilar = createLessonFinder(await dropWithheldLessons(readLessons(vault), run));
  const proposals = found.map((recurrence): LessonProposal => {
    const { kind, rule, trigger, observations } = recurrence;
    const projects = [...new Set(observations.map(({ project }) => project))];
    // A rejected rule stays rejected when it appears in another project.
    const fits = ({ scope, state }: Lesson) =>
      state === "rejected"
        ? projects.some((project) => appliesToProject(scope, project, rules))
        : projects.every((project) => project === null || appliesToProject(scope, project, rules));
    const held = kind === "correction" ? findSimilar(rule, fits) : undefined;
    const scope = held?.scope ?? findCoveringScope(projects, rules);
    const evidence = toEvidence(history, listObservations(recurrence));
    return { rule: held?.rule ?? rule, scope, origin: "mined", trigger, evidence };
  });
  const outcomes = await proposeLessons(vault, proposals, { now, groups: rules.groups });
  await saveMiningProgress(vault, sessions);
  const counts = found.map(({ kind, observations }) => ({
    kind,
    times: observations.length,
    sessions: countDistinctSessions(observations),
  }));
  return toProposalRows(outcomes, counts, ["times", "sessions"], run);
}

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
    layout: "table",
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
