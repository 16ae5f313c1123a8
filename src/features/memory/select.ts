/** The files that are in scope and match the query, newest first. */

import { isAbsolute } from "node:path";
import type { FileKind } from "../../agents/agent.ts";
import { findInstructionFiles, type InstructionFile, SHARED } from "../../agents/instruction-files.ts";
import { TrackedFs } from "../../agents/shared/tracked-fs.ts";
import type { CommandContext } from "../../command/command-context.ts";
import { getRealPath } from "../../config/real-path.ts";
import { createTimeFilter } from "../../history/scope.ts";
import { createSnippet } from "../../history/snippet.ts";
import { collapseWhitespace } from "../../model/safe-text.ts";
import { createWithholdTest } from "../../search/audience.ts";
import { Projects } from "../../search/projects.ts";
import { RegexMatcher } from "../../search/regex-matcher.ts";
import type { MemoryValues } from "./declared.ts";
import { formatProjectLabel, type SelectedFile } from "./fields.ts";
import { type MemoryFile, readMemoryFile } from "./file.ts";
import { listMemoryFolders, listSessionFolders } from "./folders.ts";

const MATCHED_LENGTH = 100;
const USUAL_KINDS: readonly FileKind[] = ["instruction", "rule", "memory"];

const lowerCaseAll = (names?: readonly string[]) => names?.map((name) => name.trim().toLowerCase());

/** Keeps each file once per agent. A shared file covers every agent, unless one links to it under another name. */
function dedupeFiles(found: readonly InstructionFile[]): InstructionFile[] {
  const seen = new Set<string>();
  return found.filter(({ agent, path }) => {
    const real = getRealPath(path);
    const [own, shared] = [`${agent}\0${real}`, `${path.toLowerCase()}\0${real}`];
    if (seen.has(own) || seen.has(shared)) return false;
    if (agent === SHARED) seen.add(shared);
    seen.add(own);
    return true;
  });
}

function isOfProject({ project }: InstructionFile, name: string, projects: Projects): boolean {
  const repository = project !== null && isAbsolute(project) ? projects.getFolder(project).projectName : undefined;
  const wanted = name.normalize("NFC").toLowerCase();
  return [formatProjectLabel(project), repository].some((each) => each?.normalize("NFC").toLowerCase() === wanted);
}

async function locateFiles(values: MemoryValues, run: CommandContext, disk: TrackedFs): Promise<InstructionFile[]> {
  const projects = new Projects(run.context.host.home);
  const isWithheld = createWithholdTest(run.context);
  // Agents write memories from their sessions, and one whose folder is unknown may be from an excluded folder.
  const needsFolder = isWithheld !== undefined && run.context.settings.vault.exclude.length > 0;
  const folders = await listMemoryFolders(values, projects, run);
  const wanted = {
    agents: lowerCaseAll(values.agent),
    kinds: lowerCaseAll(values.type)?.includes("skill") ? [...USUAL_KINDS, "skill" as const] : USUAL_KINDS,
    folders: folders.filter((cwd) => !isWithheld?.({ cwd, otherFolders: [] })),
    everyProject: Boolean(values.all) && values.dir === undefined && !needsFolder,
    listUsedFolders: (agent: string) => listSessionFolders(run, agent),
    onAmbiguous: (path: string) =>
      run.note(`${path} is left out, since it may belong to another project of this name. -a lists it.`),
  };
  const found = dedupeFiles(await findInstructionFiles(wanted, run.context, disk));
  return found.filter((file) => values.project === undefined || isOfProject(file, values.project, projects));
}

function matchFile(file: MemoryFile, matcher: RegexMatcher, raw: boolean): SelectedFile[] {
  const { body, description, name } = file.parts;
  const text = raw ? [file.text] : [body, description, name].filter((part) => part !== undefined);
  const ranges = matcher.findRangesInEach(text, 1).map(([range]) => range);
  const at = ranges.findIndex(Boolean);
  const range = ranges[at];
  return range
    ? [{ ...file, matched: collapseWhitespace(createSnippet(text[at] ?? "", range, MATCHED_LENGTH).text) }]
    : [];
}

export async function selectMemoryFiles(values: MemoryValues, run: CommandContext): Promise<SelectedFile[]> {
  const inPeriod = createTimeFilter(values, run.now);
  const matcher = values.query ? new RegexMatcher(values.query) : null;
  const types = lowerCaseAll(values.type);
  const disk = new TrackedFs();
  const files: MemoryFile[] = [];
  for (const found of await locateFiles(values, run, disk)) {
    const file = await readMemoryFile(found, disk, run.mask);
    if (file && inPeriod(file.modifiedAt) && (!types || types.includes(file.type))) files.push(file);
  }
  const problems = disk.failures.map(({ path, reason }) => `${path} could not be read: ${reason}.`);
  for (const problem of new Set(problems)) run.note(problem);
  const newest = files.sort((a, b) => b.modifiedAt - a.modifiedAt).slice(0, values.limit || undefined);
  return matcher ? newest.flatMap((file) => matchFile(file, matcher, Boolean(values.raw_search))) : newest;
}
