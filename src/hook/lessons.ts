/** What the handlers that serve lessons share. */
import type { Context } from "../config/context.ts";
import { createScopeRules } from "../config/same-folder.ts";
import type { WorkLocation } from "../insights/lessons/serving.ts";
import type { Lesson } from "../model/lesson.ts";
import type { Projects } from "../search/projects.ts";

export function resolveLessonPlace({ settings }: Context, projects: Projects, folder: string): WorkLocation {
  const rules = createScopeRules(settings.groups, (path) => projects.followMoves(path));
  return { folder, repository: projects.getFolder(folder).repository, rules };
}

export const formatLessonList = (heading: string, lessons: readonly Lesson[]) =>
  [heading, ...lessons.map(({ rule }) => `- ${rule}`)].join("\n");
