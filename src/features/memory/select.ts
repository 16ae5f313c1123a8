/** The files that are in scope and match the query, newest first. */

import { isAbsolute } from "node:path";
import type { FileKind } from "../../agents/agent.ts";
import { type Found, findInstructionFiles, SHARED } from "../../agents/instruction-files.ts";
import { Disk } from "../../agents/shared/tracked-fs.ts";
import type { Run } from "../../command/declare.ts";
import { realPath } from "../../config/real-path.ts";
import { timeTest } from "../../history/scope.ts";
import { snippetOf } from "../../history/snippet.ts";
import { oneLine } from "../../model/safe-text.ts";
import { createWithholdTest } from "../../search/audience.ts";
import { Matcher } from "../../search/matcher.ts";
import { Projects } from "../../search/projects.ts";
import type { MemoryValues } from "./declared.ts";
import { projectLabel, type SelectedFile } from "./fields.ts";
import { type MemoryFile, readMemoryFile } from "./file.ts";
import { foldersIn, listSessionFolders } from "./folders.ts";

const MATCHED_LENGTH = 100;
const USUAL_KINDS: readonly FileKind[] = ["instruction", "rule", "memory"];

const lowered = (names?: readonly string[]) => names?.map((name) => name.trim().toLowerCase());

/** Keeps each file once per agent. A shared file covers every agent, unless one links to it under another name. */
function distinct(found: readonly Found[]): Found[] {
  const seen = new Set<string>();
  return found.filter(({ agent, path }) => {
    const real = realPath(path);
    const [own, shared] = [`${agent}\0${real}`, `${path.toLowerCase()}\0${real}`];
    if (seen.has(own) || seen.has(shared)) return false;
    if (agent === SHARED) seen.add(shared);
    seen.add(own);
    return true;
  });
}

function isOfProject({ project }: Found, name: string, projects: Projects): boolean {
  const repository = project !== null && isAbsolute(project) ? projects.folder(project).projectName : undefined;
  const wanted = name.normalize("NFC").toLowerCase();
  return [projectLabel(project), repository].some((each) => each?.normalize("NFC").toLowerCase() === wanted);
}

async function located(values: MemoryValues, run: Run, disk: Disk): Promise<Found[]> {
  const projects = new Projects(run.context.host.home);
  const isWithheld = createWithholdTest(run.context);
  // Agents write memories from their sessions, and one whose folder is unknown may be from an excluded folder.
  const needsFolder = isWithheld !== undefined && run.context.settings.vault.exclude.length > 0;
  const folders = await foldersIn(values, projects, run);
  const wanted = {
    agents: lowered(values.agent),
    kinds: lowered(values.type)?.includes("skill") ? [...USUAL_KINDS, "skill" as const] : USUAL_KINDS,
    folders: folders.filter((cwd) => !isWithheld?.({ cwd, otherFolders: [] })),
    everyProject: Boolean(values.all) && values.dir === undefined && !needsFolder,
    listFoldersOf: (agent: string) => listSessionFolders(run, agent),
    onAmbiguous: (path: string) =>
      run.note(`${path} is left out, since it may belong to another project of this name. -a lists it.`),
  };
  const found = distinct(await findInstructionFiles(wanted, run.context, disk));
  return found.filter((file) => values.project === undefined || isOfProject(file, values.project, projects));
}

function matching(file: MemoryFile, matcher: Matcher, raw: boolean): SelectedFile[] {
  const { body, description, name } = file.parts;
  const text = raw ? [file.text] : [body, description, name].filter((part) => part !== undefined);
  const ranges = matcher.firsts(text);
  const at = ranges.findIndex(Boolean);
  const range = ranges[at];
  return range ? [{ ...file, matched: oneLine(snippetOf(text[at] ?? "", range, MATCHED_LENGTH).text) }] : [];
}

export async function selectFiles(values: MemoryValues, run: Run): Promise<SelectedFile[]> {
  const inPeriod = timeTest(values, run.now);
  const matcher = values.query ? new Matcher(values.query) : null;
  const types = lowered(values.type);
  const disk = new Disk();
  const files: MemoryFile[] = [];
  for (const found of await located(values, run, disk)) {
    const file = await readMemoryFile(found, disk, run.mask);
    if (file && inPeriod(file.modifiedAt) && (!types || types.includes(file.type))) files.push(file);
  }
  const problems = disk.failures.map(({ path, reason }) => `${path} could not be read: ${reason}.`);
  for (const problem of new Set(problems)) run.note(problem);
  const newest = files.sort((a, b) => b.modifiedAt - a.modifiedAt).slice(0, values.limit || undefined);
  return matcher ? newest.flatMap((file) => matching(file, matcher, Boolean(values.raw_search))) : newest;
}
