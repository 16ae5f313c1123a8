/** A mined lesson quotes its sessions, so the privacy rules for those sessions apply to it. */

import type { CommandContext } from "../../command/command-context.ts";
import type { Lesson } from "../../model/lesson.ts";

const isQuotation = ({ state, evidence }: Lesson) => state !== "approved" && evidence.some(({ session }) => session);

/** Drops unapproved lessons that come only from sessions that are withheld from the audience. */
export async function dropWithheldLessons(lessons: readonly Lesson[], run: CommandContext): Promise<readonly Lesson[]> {
  if (!run.context.audience?.model || !lessons.some(isQuotation)) return lessons;
  const withheld = new Set((await run.history()).catalog.withheld.map(({ key }) => key));
  return lessons.filter(
    (lesson) => !isQuotation(lesson) || !lesson.evidence.every(({ session = "" }) => withheld.has(session)),
  );
}
