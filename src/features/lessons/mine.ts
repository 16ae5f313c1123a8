import { createHash } from "node:crypto";
import type { Run } from "../../command/declare.ts";
import type { Result } from "../../command/result.ts";
import { vaultFolder } from "../../config/context.ts";
import { record } from "../../model/json.ts";
import type { Lesson, Proposal } from "../../model/lesson.ts";
import type { Session } from "../../model/session.ts";
import { changeVaultFile, readVaultFile } from "../../vault/folder.ts";
import { propose, readLessons } from "../../vault/lessons.ts";
import { evidenceOf, runsIn, sayingsIn } from "./observations.ts";
import type { LessonValues } from "./options.ts";
import { outcomeRows } from "./outcomes.ts";
import { holdsIn, lessonFinder, scopeOver } from "./rules/held.ts";
import { type Recurrence, recurringFailures, recurringSayings, sessionCount } from "./rules/recurrences.ts";
import { placeOf } from "./scope.ts";
import { dropWithheldLessons } from "./served.ts";

/** Records how much of each session has been mined. Sessions are identified only by a hash of their key. */
const PROGRESS_FILE = "mined.json";

const nameOf = (key: string) => createHash("sha256").update(key).digest("hex").slice(0, 16);

/** Returns the number of a session's first entry that has not been mined. */
function minedUpTo(vault: string): (key: string) => number {
  const counts = record(readVaultFile(vault, PROGRESS_FILE));
  return (key) => Number(counts[nameOf(key)]) || 0;
}

function markMined(vault: string, sessions: readonly Session[]): Promise<void> {
  const counts = Object.fromEntries(sessions.map(({ key, entryCount }) => [nameOf(key), entryCount]));
  return changeVaultFile(vault, PROGRESS_FILE, () => counts);
}

const sightingsOf = ({ sightings, fix }: Recurrence) => (fix ? [...sightings, fix] : sightings);

export async function runVerb(values: LessonValues, run: Run): Promise<Result> {
  const { context, now } = run;
  const [vault, { rules }] = [vaultFolder(context), placeOf(context)];
  const history = await run.history();
  const { sessions } = history.catalog;
  const from = values.since_last ? minedUpTo(vault) : () => 0;
  // Old sessions are read too: something said once before the last run and once since has recurred.
  const found = [...recurringSayings(sayingsIn(history, sessions)), ...recurringFailures(runsIn(history, sessions))]
    .filter((each) => sightingsOf(each).some(({ session, number }) => number >= from(session)))
    .sort((a, b) => b.sightings.length - a.sightings.length);
  const alike = lessonFinder(await dropWithheldLessons(readLessons(vault), run));
  const proposals = found.map((recurrence): Proposal => {
    const { kind, rule, trigger, sightings } = recurrence;
    const projects = [...new Set(sightings.map(({ project }) => project))];
    // A rejected rule stays rejected when it appears in another project.
    const fits = ({ scope, state }: Lesson) =>
      state === "rejected"
        ? projects.some((project) => holdsIn(scope, project, rules))
        : projects.every((project) => project === null || holdsIn(scope, project, rules));
    const held = kind === "correction" ? alike(rule, fits) : undefined;
    const evidence = evidenceOf(history, sightingsOf(recurrence));
    return {
      rule: held?.rule ?? rule,
      scope: held?.scope ?? scopeOver(projects, rules),
      origin: "mined",
      trigger,
      evidence,
    };
  });
  const outcomes = await propose(vault, proposals, { now, groups: rules.groups });
  await markMined(vault, sessions);
  const counts = found.map(({ kind, sightings }) => ({
    kind,
    times: sightings.length,
    sessions: sessionCount(sightings),
  }));
  return outcomeRows(outcomes, counts, ["times", "sessions"], run);
}
