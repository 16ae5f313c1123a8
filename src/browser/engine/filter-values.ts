import { findPathBelow, identifyFolder } from "../../config/same-folder.ts";
import { getBaseName, shortenPath } from "../../model/paths.ts";
import type { Resumable } from "../../model/resumable.ts";
import type { Session } from "../../model/session.ts";
import type { History } from "../../search/history.ts";
import { listToolsUsed, listTouchedFiles } from "../../store/calls.ts";
import type { EngineStatus } from "../../view/protocol.ts";

const MAX_VALUES = 500;
/** Tools and files are taken from this many of the newest sessions. */
const RECENT = 200;

function rankByFrequency(values: readonly (string | null | undefined)[]): string[] {
  const counts = new Map<string, number>();
  for (const value of values) if (value) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts]
    .sort((a, b) => b[1] - a[1])
    .slice(0, MAX_VALUES)
    .map(([value]) => value);
}

/** The folder of each session, in the first spelling that occurs for it. */
function listFolders(sessions: readonly Session[]): string[] {
  const spellings = new Map<string, string>();
  return sessions.flatMap(({ cwd }) => {
    if (cwd === null) return [];
    const { key } = identifyFolder(cwd);
    if (!spellings.has(key)) spellings.set(key, cwd);
    return spellings.get(key) ?? cwd;
  });
}

/** What each filter's value can be completed to. */
export function* collectFilterValues(history: History): Resumable<EngineStatus["values"]> {
  const { sessions } = history.catalog;
  const tools: string[] = [];
  const files: { name: string; path: string; edited: boolean }[] = [];
  for (const session of sessions.slice(0, RECENT)) {
    for (const [, name] of listToolsUsed(history.index, session)) tools.push(name);
    for (const { path, edited } of listTouchedFiles(history.index, session))
      files.push({ name: getBaseName(path), path, edited });
    yield;
  }
  const editedPaths = rankByFrequency(files.map((file) => (file.edited ? file.path : null)));
  return {
    why: editedPaths.flatMap((path) => findPathBelow(path, history.context.host.cwd) || []),
    agent: rankByFrequency(sessions.map((session) => session.agent)),
    project: rankByFrequency(sessions.map((session) => history.getProjectName(session))),
    dir: rankByFrequency(listFolders(sessions)).map((path) => shortenPath(path, history.context.host.home)),
    branch: rankByFrequency(sessions.map((session) => session.branch)),
    tag: rankByFrequency(history.catalog.searchable.flatMap(({ session }) => session.tags ?? [])),
    model: rankByFrequency(sessions.map((session) => session.model)),
    tool: rankByFrequency(tools),
    file: rankByFrequency(files.map((file) => file.name)),
    edited: rankByFrequency(files.map((file) => (file.edited ? file.name : null))),
  };
}
