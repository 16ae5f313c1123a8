import { readFileSync } from "node:fs";
import { basename, join, sep } from "node:path";
import { asRecord, asRecords, parseJson } from "../../model/json.ts";
import type { Source } from "../agent.ts";
import type { FolderEntry, TrackedFs } from "../shared/tracked-fs.ts";
import { noteLateCopies } from "./file-history.ts";

const ENDING = ".jsonl";
const SUMMARIES = "sessions-index.json";
const SUBAGENT_PREFIX = "agent-";
const SUBAGENTS_FOLDER = "subagents";
/** A workflow's subagents are stored in `subagents/workflows/ID/`. */
const SUBAGENT_DEPTH = 3;

/** What a transcript's path says about it. */
export type TranscriptLocation = Readonly<{
  id: string;
  /** A `sibling` is a subagent whose file is stored beside the sessions, as in version 2.0. */
  kind: "session" | "subagent" | "sibling";
  parentId?: string;
  project: string;
  /** Holds what the session, and its subagents, keep outside their transcripts. */
  sideFolder: string;
}>;

const getStem = (name: string) => name.slice(0, -ENDING.length);
const isSubagent = (name: string) => name.startsWith(SUBAGENT_PREFIX) && name.endsWith(ENDING);

export function parseTranscriptPath(path: string): TranscriptLocation {
  const name = basename(path);
  const folders = path.split(sep).slice(0, -1);
  const id = getStem(isSubagent(name) ? name.slice(SUBAGENT_PREFIX.length) : name);
  const nest = isSubagent(name) ? folders.indexOf(SUBAGENTS_FOLDER, -1 - SUBAGENT_DEPTH) : -1;
  if (nest >= 0 && folders.at(-2) !== "projects") {
    const sideFolder = folders.slice(0, nest).join(sep);
    return { id, kind: "subagent", parentId: folders[nest - 1], project: folders[nest - 2] ?? "", sideFolder };
  }
  const kind = isSubagent(name) ? "sibling" : "session";
  return { id, kind, project: folders.at(-1) ?? "", sideFolder: getStem(path) };
}

function listSubagentSources(parentId: string, folder: FolderEntry, disk: TrackedFs): Source[] {
  const items = disk.walk(folder.path, SUBAGENT_DEPTH);
  const paths = new Set(items.map((item) => item.path));
  return items.flatMap(({ name, path }) => {
    const file = isSubagent(name) && disk.file(path);
    if (!file) return [];
    // The metadata file never changes, so only its presence goes into the fingerprint.
    const meta = `${getStem(path)}.meta.json`;
    const source = { key: `${parentId}/${getStem(name)}`, path, ...file };
    return paths.has(meta) ? { ...source, others: [meta], fingerprint: `${file.fingerprint}+` } : source;
  });
}

function createSource(key: string, path: string, disk: TrackedFs, titleFile?: string): Source | undefined {
  const file = disk.file(path);
  const title = file && titleFile && disk.file(titleFile);
  // The fields are listed because a spread is slow, and every command runs this for every session.
  if (!title) return file && { key, path, size: file.size, modifiedAt: file.modifiedAt, fingerprint: file.fingerprint };
  return { key, path, ...file, others: [titleFile], fingerprint: `${file.fingerprint}+${title.fingerprint}` };
}

/** Some versions list a project's sessions, with summaries, in a file beside them. */
function readSummaries(path: string): [id: string, summary: string][] {
  return asRecords(asRecord(parseJson(new TextDecoder().decode(readFileSync(path)))).entries).flatMap(
    ({ sessionId, summary }) =>
      typeof sessionId === "string" && typeof summary === "string" ? [[sessionId, summary]] : [],
  );
}

/** The entries that a project has for some sessions. They are looked up by name, as the folder can hold thousands. */
function findProjectEntries(project: FolderEntry, ids: readonly string[], disk: TrackedFs): FolderEntry[] {
  const toEntry = (name: string, isFolder = false) => ({ name, path: project.path + sep + name, isFolder });
  const found = ids.filter((id) => basename(id) === id && disk.isFile(toEntry(id + ENDING).path));
  return found.flatMap((id) => [toEntry(id + ENDING), toEntry(id, true), toEntry(SUMMARIES)]);
}

function* listProjectSources(project: FolderEntry, disk: TrackedFs, ids?: readonly string[]): Generator<Source> {
  const items = ids ? findProjectEntries(project, ids, disk) : disk.list(project.path);
  const titleFiles = new Map<string, string>();
  for (const folder of items) {
    if (!folder.isFolder || folder.name === "memory") continue;
    for (const item of disk.list(folder.path)) {
      if (item.name === "custom-title.json") titleFiles.set(folder.name, item.path);
      else if (item.name === SUBAGENTS_FOLDER) yield* listSubagentSources(folder.name, item, disk);
    }
  }
  const listing = items.find(({ name }) => name === SUMMARIES)?.path;
  const summaries = new Map(listing ? disk.remember(listing, () => readSummaries(listing)) : []);
  for (const { name, path, isFolder } of items) {
    if (isFolder || !name.endsWith(ENDING)) continue;
    const stem = getStem(name);
    // The ids of these subagents are too short to be unique across projects.
    const key = isSubagent(name) ? `${project.name}/${stem}` : stem;
    const source = createSource(key, path, disk, titleFiles.get(stem));
    const summary = summaries.get(stem);
    if (source)
      yield summary ? { ...source, fingerprint: `${source.fingerprint} ${summary}`, facts: { summary } } : source;
  }
}

/** The sources in the `projects` folder of a home, by their keys. `ids` limits them to some sessions. */
export function indexProjectSources(root: string, disk: TrackedFs, ids?: readonly string[]): Map<string, Source> {
  const sources = new Map<string, Source>();
  for (const project of disk.list(join(root, "projects"))) {
    if (!project.isFolder) continue;
    for (const source of listProjectSources(project, disk, ids)) {
      // A session that was copied to a moved project exists twice, and only one copy grows.
      if (source.size > (sources.get(source.key)?.size ?? -1)) sources.set(source.key, source);
    }
  }
  return sources;
}

export function listClaudeSources(root: string, disk: TrackedFs, ids?: readonly string[]): Source[] {
  const sources = indexProjectSources(root, disk, ids);
  noteLateCopies(root, sources, disk);
  return [...sources.values()];
}
