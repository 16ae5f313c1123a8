import type { Run } from "../../command/declare.ts";
import type { Row, Rows } from "../../command/result.ts";
import { vaultFolder } from "../../config/context.ts";
import { describeScope } from "../../insights/lessons/repeats.ts";
import { maskSecrets } from "../../insights/secrets.ts";
import { type Evidence, type Lesson, stateAt } from "../../model/lesson.ts";
import { shortPath } from "../../model/paths.ts";
import { dateOf } from "../../model/time-spec.ts";
import { shouldMask } from "../../search/audience.ts";
import { readHits } from "../../vault/lesson-hits.ts";

export function evidenceRow({ session, position, file, at, quote }: Evidence): Row {
  return { session: session ?? null, position: position ?? null, file: file ?? null, seen_at: new Date(at), quote };
}

export function lessonRows(
  lessons: readonly Lesson[],
  { context, now }: Run,
): Rows & Readonly<{ rows: readonly Row[] }> {
  const hitsOf = readHits(vaultFolder(context));
  // The session may have been hidden since. A model gets only the position, and `show` applies the privacy rules.
  const isUnquoted = ({ session }: Evidence) => session !== undefined && context.audience?.model !== undefined;
  const mask = (text: string) => (shouldMask(context, true) ? maskSecrets(text) : text);
  const rows = lessons.map((lesson) => ({
    id: lesson.id,
    state: stateAt(lesson, now),
    scope: shortPath(describeScope(lesson.scope), context.host.home),
    flags: [...(lesson.alwaysOn ? ["always-on"] : []), ...(lesson.enforce ? ["enforce"] : [])],
    hits: hitsOf(lesson).count,
    rule: mask(lesson.rule),
    tool: lesson.tool === undefined ? null : mask(lesson.tool),
    trigger: lesson.trigger === undefined ? null : mask(lesson.trigger),
    origin: lesson.origin,
    created_at: dateOf(lesson.createdAt),
    approved_at: dateOf(lesson.approvedAt),
    last_hit_at: dateOf(hitsOf(lesson).lastAt),
    wakes_at: dateOf(lesson.snoozedUntil),
    evidence: lesson.evidence.map((each) => ({ ...evidenceRow(each), ...(isUnquoted(each) && { quote: null }) })),
  }));
  const columns = ["id", "state", "scope", "flags", "hits", "tool", "trigger", "rule"];
  const named = ["origin", "created_at", "approved_at", "last_hit_at", "wakes_at", "evidence"];
  return { type: "rows", look: "table", columns, named, rows, uncut: true };
}
