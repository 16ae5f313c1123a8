/** The folders whose project files are in scope. */

import { existsSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import type { CommandContext } from "../../command/command-context.ts";
import { refuseTogether } from "../../command/options.ts";
import { expandRecordedPath } from "../../config/host.ts";
import { identifyFolder } from "../../config/same-folder.ts";
import { getScopeFolder, type Scope } from "../../history/scope.ts";
import { isForeignPath } from "../../model/paths.ts";
import type { Projects } from "../../search/projects.ts";

/** A folder and, inside a repository, those above it up to the root of its checkout. */
function listFoldersUpToRoot(start: string, projects: Projects): string[] {
  const folders = [start];
  if (projects.getFolder(start).repository === null) return folders;
  for (let folder = start; !existsSync(join(folder, ".git")) && dirname(folder) !== folder; ) {
    folder = dirname(folder);
    folders.push(folder);
  }
  return folders;
}

/** Lists the visible sessions' folders. For one agent, withheld sessions count: they can make a name ambiguous. */
export async function listSessionFolders({ history, context }: CommandContext, agent?: string): Promise<string[]> {
  const { catalog } = await history();
  const sessions =
    agent === undefined
      ? catalog.sessions
      : [...catalog.sessions, ...catalog.withheld].filter((each) => each.agent === agent);
  const recorded = new Set(sessions.flatMap(({ cwd, otherFolders }) => [cwd ?? [], otherFolders].flat()));
  return [...recorded].filter((folder) => isAbsolute(folder) && !isForeignPath(folder, context.host.platform));
}

async function listStartingFolders(scope: Scope, projects: Projects, run: CommandContext): Promise<string[]> {
  const { host } = run.context;
  const typed = expandRecordedPath(scope.dir ?? ".", host);
  const start = identifyFolder(typed).real;
  if (start === null) return [];
  if (!scope.here)
    return getScopeFolder(scope, host) === null ? [start, ...(await listSessionFolders(run))] : [start, typed];
  const here = (await listSessionFolders(run)).filter(projects.createHereTest(start));
  return [start, projects.getFolder(start).project, ...here];
}

/** Only `-a` and `--here` need the index. */
export async function listMemoryFolders(scope: Scope, projects: Projects, run: CommandContext): Promise<string[]> {
  refuseTogether(scope, "all", ["here"]);
  const starts = await listStartingFolders(scope, projects, run);
  return [...new Set(starts.flatMap((folder) => listFoldersUpToRoot(folder, projects)))];
}
