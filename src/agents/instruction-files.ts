/** Finds the files that the agents' `instructions` describe. */
import { join, resolve } from "node:path";
import type { Context } from "../config/context.ts";
import { isSameFolder } from "../config/same-folder.ts";
import { getAgentSettings, type Settings } from "../config/settings.ts";
import type { FileKind, Globs, Instructions } from "./agent.ts";
import { AGENTS } from "./registry.ts";
import { createUnknownAgentError } from "./roots.ts";
import { globFiles } from "./shared/glob.ts";
import type { TrackedFs } from "./shared/tracked-fs.ts";

/** The agent name used for a file that many agents read. */
export const SHARED = "shared";

const SHARED_FILES: Instructions = {
  homes: (host) => [join(host.home, ".agents")],
  global: { skill: ["skills/*/SKILL.md"] },
  project: { instruction: ["AGENTS.md"], skill: [".agents/skills/*/SKILL.md"] },
};

type InstructionQuery = Readonly<{
  agents: readonly string[] | undefined;
  kinds: readonly FileKind[];
  folders: readonly string[];
  /** Includes an agent's files for projects that are not in `folders`. */
  everyProject: boolean;
  /** The folders in which an agent has had sessions. */
  listUsedFolders(agent: string): Promise<readonly string[]>;
  /** Called for a per-project folder that is skipped because it may belong to another project. */
  onAmbiguous(path: string): void;
}>;

/** `project` is a folder, or the agent's name for the project if the folder is unknown. It is null for a global file. */
export type InstructionFile = Readonly<{ agent: string; kind: FileKind; path: string; project: string | null }>;

type Owner = Readonly<{ id: string; instructions?: Instructions }>;
type Search = Readonly<{ folder: string; globs: Globs | undefined; project: string | null }>;

/** A custom agent has only the files in its `homes`. Project files belong to the agent that it is based on. */
function listOwners(settings: Settings): Owner[] {
  const builtIn: Owner[] = [{ id: SHARED, instructions: SHARED_FILES }, ...AGENTS];
  const custom = Object.entries(settings.agents).flatMap(([id, { plugin }]) => {
    if (plugin === null || builtIn.some((owner) => owner.id === id)) return [];
    const { global, perProject } = builtIn.find((owner) => owner.id === plugin)?.instructions ?? {};
    return { id, instructions: { homes: () => [], global, perProject } };
  });
  return [...builtIn, ...custom];
}

function selectOwners(settings: Settings, names: InstructionQuery["agents"]): Owner[] {
  const owners = listOwners(settings);
  const ids = owners.map(({ id }) => id);
  const unknown = names?.find((name) => !ids.includes(name));
  if (unknown !== undefined) throw createUnknownAgentError(unknown, ids);
  return owners.filter(
    ({ id }) => !getAgentSettings(settings, id).disabled && (!names || id === SHARED || names.includes(id)),
  );
}

async function* listPerProjectSearches(
  { id, instructions }: Owner,
  home: string,
  wanted: InstructionQuery,
  disk: TrackedFs,
): AsyncGenerator<Search> {
  for (const { under, files, isFor, isByName } of instructions?.perProject ?? []) {
    const stores = disk.list(join(home, under)).filter(({ isFolder }) => isFolder);
    for (const { name, path } of stores) {
      const matches = wanted.folders.filter((folder) => isFor(name, folder));
      const used = isByName && matches.length > 0 ? await wanted.listUsedFolders(id) : [];
      const isCertain = (folder: string) =>
        stores.every((other) => other.name === name || !isFor(other.name, folder)) &&
        used.every((other) => !isFor(name, other) || isSameFolder(other, folder));
      const project = matches.find((folder) => !isByName || isCertain(folder)) ?? (wanted.everyProject && name);
      if (project) yield { folder: path, globs: files, project };
      else if (matches.length > 0) wanted.onAmbiguous(path);
    }
  }
}

async function* listSearches(
  { id, instructions }: Owner,
  wanted: InstructionQuery,
  { host, settings }: Context,
  disk: TrackedFs,
): AsyncGenerator<Search> {
  if (!instructions) return;
  const homes = [...instructions.homes(host), ...getAgentSettings(settings, id).homes];
  for (const [global, folders] of [
    [true, homes],
    [false, wanted.folders],
  ] as const) {
    for (const folder of folders) {
      const project = global ? null : folder;
      yield { folder, project, globs: global ? instructions.global : instructions.project };
      yield { folder, project, globs: await instructions.more?.({ folder, global, homes, host, disk }) };
      if (global) yield* listPerProjectSearches({ id, instructions }, folder, wanted, disk);
    }
  }
}

/** Shared files come first, and each agent's global files precede its project files. A file may appear more than once. */
export async function findInstructionFiles(
  wanted: InstructionQuery,
  context: Context,
  disk: TrackedFs,
): Promise<InstructionFile[]> {
  const found: InstructionFile[] = [];
  for (const owner of selectOwners(context.settings, wanted.agents)) {
    for await (const { folder, globs, project } of listSearches(owner, wanted, context, disk)) {
      for (const kind of wanted.kinds) {
        const paths = globs?.[kind]?.flatMap((glob) => globFiles(folder, glob, disk)) ?? [];
        for (const path of paths) found.push({ agent: owner.id, kind, path: resolve(path), project });
      }
    }
  }
  return found;
}
