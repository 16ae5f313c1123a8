/** A lesson that was mined is in its sessions' own words, so it follows the rule for those sessions. */

import type { Run } from "../../command/declare.ts";
import type { Lesson } from "../../model/lesson.ts";

const isQuotation = ({ state, evidence }: Lesson) => state !== "approved" && evidence.some(({ session }) => session);

/** Leaves out the unapproved lessons that come only from sessions that are kept from the audience. */
export async function dropWithheldLessons(lessons: readonly Lesson[], run: Run): Promise<readonly Lesson[]> {
  if (!run.context.audience?.model || !lessons.some(isQuotation)) return lessons;
  const withheld = new Set((await run.history()).catalog.withheld.map(({ key }) => key));
  return lessons.filter(
    (lesson) => !isQuotation(lesson) || !lesson.evidence.every(({ session = "" }) => withheld.has(session)),
  );
}
