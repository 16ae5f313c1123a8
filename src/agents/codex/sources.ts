import { basename, dirname, join } from "node:path";
import { asRecord, asRecords, asText, parseJson } from "../../model/json.ts";
import { getBaseName } from "../../model/paths.ts";
import type { SessionFacts } from "../../model/session.ts";
import { DAY } from "../../model/time-spec.ts";
import type { Source } from "../agent.ts";
import { isZstdFile } from "../shared/lines.ts";
import type { FolderEntry, TrackedFs } from "../shared/tracked-fs.ts";

export const ACTIVE = "sessions";
export const ARCHIVED = "archived_sessions";
/** The folder levels are year, month and day. */
const DEPTH = 3;
const NEWEST = 3;
const NAME = /^rollout-(?:\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-)?(.+?)(?:_([\da-f-]{36}))?\.jsonl(?:\.zst)?$/;

/** One file of a session. Each rewind begins another, whose name ends in a UUIDv7: its `part`. */
type Rollout = Readonly<{ path: string; part: string; archived: boolean }>;

/** Returns the root that contains a rollout. */
export function findRolloutRoot(path: string): string | undefined {
  let folder = dirname(path);
  for (let depth = 0; depth <= DEPTH; depth++, folder = dirname(folder)) {
    if (basename(folder) === ACTIVE || basename(folder) === ARCHIVED) return dirname(folder);
  }
  return undefined;
}

/** If a file exists both plain and compressed, the plain one wins, as it does in Codex. */
function insert(files: Rollout[], file: Rollout): void {
  const same = files.findIndex(({ part }) => part === file.part);
  if (same < 0) files.push(file);
  else if (!isZstdFile(file.path) && isZstdFile(files[same]?.path ?? "")) files[same] = file;
  files.sort((a, b) => (a.part < b.part ? -1 : 1));
}

function* walkNewestFirst(folder: string, depth: number, disk: TrackedFs): Generator<FolderEntry> {
  for (const item of disk.list(folder).sort((a, b) => (a.name < b.name ? 1 : -1))) {
    if (!item.isFolder) yield item;
    else if (depth > 0) yield* walkNewestFirst(item.path, depth - 1, disk);
  }
}

/** A UUIDv7 begins with the time at which it was made. Any other id may be of any age. */
const getIdTime = (id: string) => (id[14] === "7" && Number.parseInt(id.slice(0, 13).replace("-", ""), 16)) || 0;

/** The files of some sessions and of the newest ones, which hold the plan's limits even after they are closed. */
function listLiveFiles(folder: string, ids: readonly string[], disk: TrackedFs): FolderEntry[] {
  const wanted = new Set(ids);
  const files: FolderEntry[] = [];
  for (const file of walkNewestFirst(folder, DEPTH, disk)) {
    const id = NAME.exec(file.name)?.[1];
    if (id && files.length < NEWEST) wanted.add(id);
    if (id && wanted.has(id)) files.push(file);
    // No file is older than its session's id. A name has the local date, hence the margin.
    else if (id && Date.parse(file.name.slice(8, 18)) + 2 * DAY < Math.min(...Array.from(wanted, getIdTime))) break;
  }
  return files;
}

/** The files of each session, oldest first, by its id. `ids` limits them to those of `listLiveFiles`. */
export function listRollouts(root: string, disk: TrackedFs, ids?: readonly string[]): Map<string, Rollout[]> {
  const sessions = new Map<string, Rollout[]>();
  for (const place of ids ? [ACTIVE] : [ACTIVE, ARCHIVED]) {
    const folder = join(root, place);
    for (const { name, path } of ids ? listLiveFiles(folder, ids, disk) : disk.walk(folder, DEPTH)) {
      const match = NAME.exec(name);
      if (!match?.[1]) continue;
      const file = { path, part: match[2] ?? "", archived: place === ARCHIVED };
      const files = sessions.get(match[1]);
      if (files) insert(files, file);
      else sessions.set(match[1], [file]);
    }
  }
  return sessions;
}

function findLines(text: string, part: string): string[] {
  const lines: string[] = [];
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) {
    const end = text.indexOf("\n", at);
    lines.push(text.slice(text.lastIndexOf("\n", at) + 1, end < 0 ? undefined : end));
  }
  return lines;
}

/** Renaming appends a line, so the last one for an id counts. */
export function readTitles(root: string, disk: TrackedFs, ids?: readonly string[]): Map<unknown, string | undefined> {
  const titles = new Map<unknown, string | undefined>();
  const text = disk.text(join(root, "session_index.jsonl")) ?? "";
  for (const line of ids?.flatMap((id) => findLines(text, id)) ?? text.split("\n")) {
    const { id, thread_name } = asRecord(line && parseJson(line));
    const title = asText(thread_name);
    if (title !== undefined) titles.set(id, title.trim() || undefined);
  }
  return titles;
}

/** Maps each session that was imported from another agent to its original's id, which is the name of its file. */
function readImports(root: string, disk: TrackedFs): Map<unknown, string> {
  const records = asRecords(disk.json(join(root, "external_agent_session_imports.json")).records);
  const getId = (path: unknown) => getBaseName(asText(path) ?? "").replace(/\.jsonl$/, "");
  return new Map(records.map((record) => [record.imported_thread_id, getId(record.source_path)]));
}

/** `named` holds the facts from the title index and the list of imports. */
function createSource(key: string, files: Rollout[], named: SessionFacts, disk: TrackedFs): Source | undefined {
  const { title = "", forkedFrom = "" } = named;
  let source: Source | undefined;
  for (const { path, archived } of files) {
    const info = disk.file(path);
    if (!info) continue;
    source = {
      key,
      path,
      others: source && [...(source.others ?? []), source.path],
      fingerprint: `${info.fingerprint}${archived ? "a" : ""} ${source?.fingerprint ?? title + forkedFrom}`,
      size: info.size + (source?.size ?? 0),
      modifiedAt: info.modifiedAt,
      facts: title || forkedFrom ? { archived, ...named } : { archived },
    };
  }
  return source;
}

export function listCodexSources(root: string, disk: TrackedFs, ids?: readonly string[]): Source[] {
  const sessions = listRollouts(root, disk, ids);
  if (sessions.size === 0) return [];
  const titles = readTitles(root, disk, ids && [...sessions.keys()]);
  const imports = readImports(root, disk);
  const sources: Source[] = [];
  for (const [id, files] of sessions) {
    const source = createSource(id, files, { title: titles.get(id), forkedFrom: imports.get(id) || undefined }, disk);
    if (source) sources.push(source);
  }
  return sources;
}
