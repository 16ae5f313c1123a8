import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { asNumber, asRecord, asText, asTime, type Json } from "../../model/json.ts";
import type { Recorder } from "../agent.ts";
import { readRecords, UNCOUNTED } from "../shared/lines.ts";
import { TrackedFs } from "../shared/tracked-fs.ts";
import { type HistoryBase, parseHistoryBase, parseUuidTime } from "./meta.ts";
import { ACTIVE, ARCHIVED, findRolloutRoot, listRollouts } from "./sources.ts";

/** What the first row of a file says about the file's position in a thread. */
type Header = Readonly<{ path: string; start: number; createdAt: number | null; base?: HistoryBase; cwd?: string }>;

/** The rows of a file below an ordinal. */
export type RolloutRange = Readonly<{ path: string; end: number }>;

export function parseRolloutHeader(path: string, row: Json): Header {
  const meta = asRecord(row.payload);
  return {
    path,
    start: asNumber(row.ordinal) ?? 0,
    createdAt: asTime(meta.timestamp),
    base: parseHistoryBase(meta),
    cwd: asText(meta.cwd),
  };
}

function readHeader(path: string): Header | undefined {
  let head: Header | undefined;
  try {
    readRecords(path, UNCOUNTED, (row) => {
      head = parseRolloutHeader(path, row);
      return false;
    });
  } catch {
    // An unreadable ancestor is treated as missing.
  }
  return head;
}

const folders = new Map<string, string | undefined>();

/** The folder that a session began in. It has none until its first turn. */
export function readRolloutFolder(root: string, id: string): string | undefined {
  const key = join(root, id);
  const [first] = (!folders.has(key) && listRollouts(root, new TrackedFs()).get(id)) || [];
  if (first) folders.set(key, readHeader(first.path)?.cwd);
  return folders.get(key);
}

/** The files of each thread. The file that a rewind starts can also be referenced as a thread. */
type Listing = Readonly<{ files: ReadonlySet<string>; threads: ReadonlyMap<string, string[]> }>;

function listThreads(root: string): Listing {
  const threads = new Map<string, string[]>();
  for (const [id, files] of listRollouts(root, new TrackedFs())) {
    for (const { part, path } of files) if (part && !threads.has(part)) threads.set(part, [path]);
    const paths = files.map(({ path }) => path);
    threads.set(id, paths);
  }
  return { files: new Set([...threads.values()].flat()), threads };
}

let lastListing: Listing | undefined;

/**
 * Listing the whole history for each fork would take quadratic time. Ancestors are older than their fork, so any
 * listing that includes the fork can be reused, unless their files have moved.
 */
function findThreadFiles(thread: string, fork: Header, root: string): string[] {
  const known = lastListing?.files.has(fork.path) ? lastListing.threads.get(thread) : undefined;
  if (known?.every((path) => existsSync(path))) return known;
  lastListing = listThreads(root);
  return lastListing.threads.get(thread) ?? [];
}

/** Guesses a missing thread's paths. A name holds the local time of its id, and the child's name gives the zone. */
function guessThreadPaths(root: string, thread: string, child: Header): string[] {
  const [, day, hour, minute, second] = /^rollout-(.{10})T(\d\d)-(\d\d)-(\d\d)-/.exec(basename(child.path)) ?? [];
  const zone = Date.parse(`${day}T${hour}:${minute}:${second}Z`) - (child.createdAt ?? Number.NaN);
  const quarterHour = 15 * 60_000;
  const local = new Date((parseUuidTime(thread) ?? Number.NaN) + Math.round(zone / quarterHour) * quarterHour);
  if (Number.isNaN(local.getTime()) || !/^[\da-f-]{36}$/.test(thread)) return [];
  const stamp = local.toISOString().slice(0, 19).replaceAll(":", "-");
  const name = `rollout-${stamp}-${thread}.jsonl`;
  const paths = [join(root, ACTIVE, ...stamp.slice(0, 10).split("-"), name), join(root, ARCHIVED, name)];
  return paths.flatMap((path) => [path, `${path}.zst`]);
}

/** Ordinals overlap after a rewind. A child continues the newest file, at its creation, that starts below its base. */
function findContinuedFile(child: Header, end: number, heads: readonly Header[]): Header | undefined {
  const reaching = heads.filter(({ start }) => start < end);
  return reaching.findLast(({ createdAt }) => (createdAt ?? 0) <= (child.createdAt ?? Infinity)) ?? reaching[0];
}

/**
 * Lists the rows that a fork inherits by reference, oldest first. Ids are looked up in a listing, and never used to
 * build a path to read.
 */
export function listInheritedRanges(fork: Header, own: readonly string[], out: Recorder): RolloutRange[] {
  const root = fork.base && findRolloutRoot(fork.path);
  if (!root) return [];
  const disk = new TrackedFs();
  const taken = new Set(own);
  const ranges: RolloutRange[] = [];
  let end = Infinity;
  for (let child: Header | undefined = fork; child?.base; ) {
    const { thread } = child.base;
    end = Math.min(end, child.base.end);
    const paths = findThreadFiles(thread, fork, root);
    const untaken = paths.filter((path) => !taken.has(path));
    for (const path of paths.length > 0 ? untaken : guessThreadPaths(root, thread, child)) out.needs(path);
    const heads = untaken.flatMap((path) => (disk.file(path) && readHeader(path)) ?? []);
    child = findContinuedFile(child, child.base.end, heads);
    if (child) {
      taken.add(child.path);
      ranges.push({ path: child.path, end });
    }
  }
  return ranges.reverse();
}
