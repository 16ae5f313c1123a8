import { vaultFolder } from "../../config/context.ts";
import { scopeKey } from "../../insights/lessons/repeats.ts";
import { maskSecrets } from "../../insights/secrets.ts";
import { type Lesson, stateAt } from "../../model/lesson.ts";
import { shortPath } from "../../model/paths.ts";
import { readHits } from "../../vault/lessons.ts";
import type { Run } from "../command.ts";
import type { Row, Rows } from "../result.ts";

const dateOf = (at: number | null | undefined) => (typeof at === "number" ? new Date(at) : null);

export function lessonRows(
  lessons: readonly Lesson[],
  { context, now }: Run,
): Rows & Readonly<{ rows: readonly Row[] }> {
  const hitsOf = readHits(vaultFolder(context));
  const rows = lessons.map((lesson) => ({
    id: lesson.id,
    state: stateAt(lesson, now),
    scope: shortPath(scopeKey(lesson.scope), context.host.home),
    flags: [...(lesson.alwaysOn ? ["always-on"] : []), ...(lesson.enforce ? ["enforce"] : [])],
    hits: hitsOf(lesson).count,
    rule: maskSecrets(lesson.rule),
    tool: lesson.tool ?? null,
    trigger: lesson.trigger === undefined ? null : maskSecrets(lesson.trigger),
    origin: lesson.origin,
    created_at: dateOf(lesson.createdAt),
    approved_at: dateOf(lesson.approvedAt),
    last_hit_at: dateOf(hitsOf(lesson).lastAt),
    wakes_at: dateOf(lesson.snoozedUntil),
    evidence: lesson.evidence.map(({ session = null, position = null, file = null, at, quote }) => ({
      session,
      position,
      file,
      seen_at: new Date(at),
      quote,
    })),
  }));
  const columns = ["id", "state", "scope", "flags", "hits", "trigger", "rule"];
  const named = ["tool", "origin", "created_at", "approved_at", "last_hit_at", "wakes_at", "evidence"];
  return { type: "rows", look: "table", columns, named, rows };
}
