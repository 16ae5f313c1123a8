/** What the handlers that serve lessons share. */
import type { Context } from "../config/context.ts";
import { createScopeRules } from "../config/same-folder.ts";
import type { Place } from "../insights/lessons/serving.ts";
import type { Lesson } from "../model/lesson.ts";
import type { Projects } from "../search/projects.ts";

export function placeOf({ settings }: Context, projects: Projects, folder: string): Place {
  const rules = createScopeRules(settings.groups, (path) => projects.followMoves(path));
  return { folder, repository: projects.folder(folder).repository, rules };
}

export const listed = (heading: string, lessons: readonly Lesson[]) =>
  [heading, ...lessons.map(({ rule }) => `- ${rule}`)].join("\n");
