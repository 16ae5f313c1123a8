/** The handlers for the start of a session or a subagent. */

import { getVaultFolder } from "../config/context.ts";
import type { Host } from "../config/host.ts";
import { loadContext } from "../config/load-settings.ts";
import { selectLessonsToServe } from "../insights/lessons/serving.ts";
import { loadProjects } from "../search/projects.ts";
import { readLessons } from "../vault/lessons.ts";
import type { HookHandler } from "./event.ts";
import { formatLessonList, resolveLessonPlace } from "./lessons.ts";

/** This many lessons are served in addition to those that are always on. */
const TOP = 5;

async function formatTopLessons(host: Host, cwd: string): Promise<string | undefined> {
  const context = await loadContext(host);
  const lessons = readLessons(getVaultFolder(context));
  const place = resolveLessonPlace(context, loadProjects(context), cwd);
  const limit = selectLessonsToServe(lessons, place, { limit: 0 }).length + TOP;
  const top = selectLessonsToServe(lessons, place, { limit });
  if (top.length === 0) return undefined;
  return formatLessonList("Lessons that the user approved for work here (from `ah lesson`):", top);
}

export const onSubagentStart: HookHandler = async ({ cwd }, host, settle) => {
  const context = await formatTopLessons(host, cwd);
  if (context) settle({ context });
};

/** Each part is sent even if the other fails. */
export const onSessionStart: HookHandler = async (event, host, settle) => {
  const { requestPrimer } = await import("./background.ts");
  const parts: (string | undefined)[] = [];
  const outcomes = await Promise.allSettled(
    [formatTopLessons(host, event.cwd), requestPrimer(event)].map(async (part, at) => {
      parts[at] = await part;
      if (parts[at]) settle({ context: parts.filter(Boolean).join("\n\n") });
    }),
  );
  for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
};
