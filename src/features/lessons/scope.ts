/** Resolves a folder, or the command's options, to a lesson scope. */

import { refuseTogether } from "../../command/options.ts";
import type { Context } from "../../config/context.ts";
import { expandRecordedPath } from "../../config/host.ts";
import { createScopeRules, identifyFolder } from "../../config/same-folder.ts";
import type { WorkLocation } from "../../insights/lessons/serving.ts";
import type { LessonScope } from "../../model/lesson.ts";
import { suggestName } from "../../model/nearest.ts";
import { UserError } from "../../model/user-error.ts";
import { loadProjects, Projects } from "../../search/projects.ts";
import type { LessonValues } from "./options.ts";

export function resolveScopePlace(context: Context, folder = context.host.cwd): WorkLocation {
  const projects = loadProjects(context);
  const { path, repository } = projects.getFolder(expandRecordedPath(folder, context.host));
  const rules = createScopeRules(context.settings.groups, (old) => projects.followMoves(old));
  return { folder: path, repository, rules };
}

export function getFolderScope(context: Context, folder?: string): LessonScope {
  const place = resolveScopePlace(context, folder);
  return { kind: "repository", path: place.repository ?? identifyFolder(place.folder).real ?? place.folder };
}

/** The scope that the options name, if they name one. */
export function parseLessonScope(values: LessonValues, context: Context): LessonScope | undefined {
  for (const name of ["all", "dir", "group"]) refuseTogether(values, name, ["dir", "group", "everywhere"]);
  if (values.everywhere) return { kind: "everywhere" };
  if (values.dir !== undefined) {
    const { exists, path } = new Projects(context.host.home).getFolder(expandRecordedPath(values.dir, context.host));
    if (!exists) throw new UserError(`There is no folder ${path}.`);
    return getFolderScope(context, path);
  }
  if (values.group === undefined) return undefined;
  const [name, known] = [values.group.toLowerCase(), Object.keys(context.settings.groups)];
  if (known.includes(name)) return { kind: "group", name };
  throw new UserError(`~/.ahrc has no group '${name}'. List its folders under [groups].${suggestName(name, known)}`);
}
