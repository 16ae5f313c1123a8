import type { CommandContext } from "../../command/command-context.ts";
import type { Row, Rows } from "../../command/result.ts";
import { getVaultFolder } from "../../config/context.ts";
import { describeScope } from "../../insights/lessons/duplicates.ts";
import { maskSecrets } from "../../insights/secrets.ts";
import { pluralize } from "../../model/amounts.ts";
import { getLessonState, type Lesson, type LessonEvidence } from "../../model/lesson.ts";
import { shortenPath } from "../../model/paths.ts";
import { toDate } from "../../model/time-spec.ts";
import { shouldMask } from "../../search/audience.ts";
import { readHits } from "../../vault/lesson-hits.ts";
import type { ProposalOutcome } from "../../vault/lessons.ts";

export function toEvidenceRow({ session, position, file, at, quote }: LessonEvidence): Row {
  return { session: session ?? null, position: position ?? null, file: file ?? null, seen_at: new Date(at), quote };
}

type LessonRows = Rows & Readonly<{ rows: readonly Row[] }>;

export function toLessonRows(lessons: readonly Lesson[], { context, now }: CommandContext): LessonRows {
  const getHits = readHits(getVaultFolder(context));
  // The session may have been hidden since. A model gets only the position, and `show` applies the privacy rules.
  const isUnquoted = ({ session }: LessonEvidence) => session !== undefined && context.audience?.model !== undefined;
  const mask = (text: string) => (shouldMask(context, true) ? maskSecrets(text) : text);
  const rows = lessons.map((lesson) => ({
    id: lesson.id,
    state: getLessonState(lesson, now),
    scope: shortenPath(describeScope(lesson.scope), context.host.home),
    flags: [...(lesson.alwaysOn ? ["always-on"] : []), ...(lesson.enforce ? ["enforce"] : [])],
    hits: getHits(lesson).count,
    rule: mask(lesson.rule),
    tool: lesson.tool === undefined ? null : mask(lesson.tool),
    trigger: lesson.trigger === undefined ? null : mask(lesson.trigger),
    origin: lesson.origin,
    created_at: toDate(lesson.createdAt),
    approved_at: toDate(lesson.approvedAt),
    last_hit_at: toDate(getHits(lesson).lastAt),
    wakes_at: toDate(lesson.snoozedUntil),
    evidence: lesson.evidence.map((each) => ({ ...toEvidenceRow(each), ...(isUnquoted(each) && { quote: null }) })),
  }));
  const columns = ["id", "state", "scope", "flags", "hits", "tool", "trigger", "rule"];
  const named = ["origin", "created_at", "approved_at", "last_hit_at", "wakes_at", "evidence"];
  return { type: "rows", layout: "table", columns, named, rows, uncut: true };
}

export function describeCandidates(added: number, total: number): string {
  const next = added > 0 ? " Agents get none of them until you run: ah lesson approve ID" : "";
  return `${pluralize(added, "new candidate")}; ${total - added} already known.${next}`;
}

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
  run.note(describeCandidates(added, found.length));
  const lessons = found.map(({ lesson }) => lesson);
  const result = toLessonRows(lessons, run);
  const columns = ["id", "outcome", "state", "scope", ...shown, "trigger", "rule"];
  const others = [...result.columns, ...(result.named ?? []), ...Object.keys(more[0] ?? {})];
  return {
    ...result,
    columns,
    named: others.filter((name) => !columns.includes(name)),
    rows: result.rows.map((row, at) => ({ ...row, ...found[at]?.more, outcome: found[at]?.outcome ?? null })),
  };
}
