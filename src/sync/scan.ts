import { existsSync } from "node:fs";
import type { Source } from "../agents/agent.ts";
import { filterLiveByRoot, type LiveSessions } from "../agents/live.ts";
import { listRootLocations, listRootSources } from "../agents/root-sources.ts";
import { getAgent, type Root } from "../agents/roots.ts";
import { joinSessionPath } from "../agents/shared/source-paths.ts";
import { isReadable, TrackedFs } from "../agents/shared/tracked-fs.ts";
import { pluralize } from "../model/amounts.ts";
import { isWithin } from "../model/paths.ts";
import type { HistoryLocation, ReadProblem } from "../model/session.ts";
import { describeError } from "../model/user-error.ts";
import { type Index, isDamageError } from "../store/database.ts";
import { readListing } from "../store/listings.ts";
import {
  checksumSourceSet,
  type FileDependencies,
  listFileDependencies,
  listParts,
  matchesSourceSet,
  readKnownSources,
  type SourceSetChecksum,
} from "../store/sources.ts";
import { type ForgottenSession, readForgottenSessions } from "../vault/forgotten.ts";
import { hasBackup } from "../vault/paths.ts";
import type { IndexJob } from "./indexer.ts";
import { countBackups, isVaultOnly, listVaultOnlySources } from "./vault-sources.ts";

/** The sources of one root, on disk and in the vault. `backedUp` counts those on disk that have a backup. */
export type RootListing = Readonly<{ root: Root; sources: readonly Source[]; disk: TrackedFs; backedUp: number }>;
/** `seenAt` is the time just before the scan. */
export type RootScan = RootListing & Readonly<{ sourceChecksum: SourceSetChecksum; seenAt: number }>;

/** Limits a refresh to the sessions that are open, or were written after a time. Such a refresh removes nothing. */
export type LiveScope = Readonly<{ live: LiveSessions; since: number }>;

function listOrRecordFailure<T>(path: string, disk: TrackedFs, list: () => Iterable<T>): T[] {
  try {
    return [...list()];
  } catch (error) {
    if (isDamageError(error)) throw error;
    disk.fail(path, describeError(error));
    return [];
  }
}

/** A subagent whose key begins with a forgotten session's id is excluded too, however late it started. */
function createNotForgottenTest(forgotten: readonly ForgottenSession[]): (source: Source) => boolean {
  if (forgotten.length === 0) return () => true;
  const keys = new Set(forgotten.map(({ key }) => key));
  const ids = new Set<string | undefined>(forgotten.map(({ id }) => id));
  return ({ key }) => !keys.has(key) && !ids.has(/^[^/:]+(?=[/:])/.exec(key)?.[0]);
}

/** Adds subagents stored in their parent's file. They are known only once the parent has been read. */
function addParts(index: Index, root: Root, sources: readonly Source[]): readonly Source[] {
  const ids = new Map(listParts(index, root));
  if (ids.size === 0) return sources;
  const parts = sources.flatMap(({ key, path, fingerprint, modifiedAt }) =>
    // The bytes are counted with the parent.
    (ids.get(key) ?? []).map((id) => ({
      key: `${key}/${id}`,
      path: joinSessionPath(path, id),
      fingerprint,
      modifiedAt,
      size: 0,
    })),
  );
  return [...sources, ...parts];
}

export const loadForgotten = ([root]: readonly Root[]) => (root ? readForgottenSessions(root.vault) : []);

function listLiveSources(root: Root, disk: TrackedFs, { live, since }: LiveScope): Source[] {
  const ids = filterLiveByRoot(live, root).map(({ id }) => id);
  // A listing of its own keeps the cached notes of the whole root from being replaced by a part of them.
  const few = root.patterns ? undefined : getAgent(root).liveSources?.(root.path, ids, new TrackedFs());
  const isLive = ({ key, modifiedAt }: Source) => modifiedAt > since || ids.some((id) => key.includes(id));
  return few ?? listRootSources(root, disk).filter(isLive);
}

export function scanRoots(
  index: Index,
  roots: readonly Root[],
  forgotten = loadForgotten(roots),
  only?: LiveScope,
): RootScan[] {
  return roots.map((root) => {
    const disk = new TrackedFs(() => readListing(index, root));
    const seenAt = Date.now();
    const list = () => (only ? listLiveSources(root, disk, only) : listRootSources(root, disk));
    const live = listOrRecordFailure(root.path, disk, () => addParts(index, root, list()));
    const { backedUp, missing } = only ? { backedUp: live.length, missing: undefined } : countBackups(root, live, disk);
    const barred = forgotten.filter((each) => each.agent === root.agent && each.root === root.path);
    const all = missing ? [...live, ...listVaultOnlySources(index, root, missing, live, disk)] : live;
    const sources = all.filter(createNotForgottenTest(barred));
    disk.evictMatching(barred.flatMap(({ id, paths }) => [id, ...paths]));
    return { root, sources, sourceChecksum: checksumSourceSet(sources), disk, backedUp, seenAt };
  });
}

/** The work that makes the index match the disk. The jobs are sorted newest first. */
export type IndexWork = Readonly<{ jobs: readonly IndexJob[]; gone: readonly number[] }>;

function haveNeedsChanged(needs: FileDependencies | null): boolean {
  return needs !== null && Object.entries(needs).some(([path, existed]) => isReadable(path) !== existed);
}

export const hasSameNeeds = (index: Index, root: Root) => !listFileDependencies(index, root).some(haveNeedsChanged);

export function findIndexWork(
  index: Index,
  scans: readonly RootScan[],
  { full, only }: Readonly<{ full?: boolean; only?: LiveScope }> = {},
): IndexWork {
  const jobs: IndexJob[] = [];
  const gone: number[] = [];
  for (const { root, sources, sourceChecksum, disk, backedUp } of scans) {
    if (
      only ? sources.length === 0 : !full && matchesSourceSet(index, root, sourceChecksum) && hasSameNeeds(index, root)
    )
      continue;
    const known = readKnownSources(index, root, only && sources.map(({ key }) => key));
    const hasCopy = (source: Source) => isVaultOnly(source) || (backedUp > 0 && hasBackup(root, source.key));
    for (const source of sources) {
      const before = known.get(source.key);
      known.delete(source.key);
      if (full || !before || before.path !== source.path || haveNeedsChanged(before.needs)) {
        jobs.push({ root, source, appendTo: null, backedUp: hasCopy(source) });
      } else if (before.fingerprint !== source.fingerprint) {
        jobs.push({ root, source, appendTo: before.id, backedUp: hasCopy(source) });
      }
    }
    for (const { id, path } of known.values()) {
      // Files in a temporarily unreadable folder have not been deleted.
      if (!disk.failures.some((failure) => isWithin(path, failure.path))) gone.push(id);
    }
  }
  return { jobs: jobs.sort((a, b) => b.source.modifiedAt - a.source.modifiedAt), gone };
}

export function listScanProblems({ root, disk }: RootListing): ReadProblem[] {
  return disk.failures.map((failure) => ({ agent: root.agent, ...failure }));
}

export function listScanPlaces({ root, sources, disk }: RootListing): HistoryLocation[] {
  return listRootLocations(root).map((path) => {
    const start = root.patterns ? path.replace(/[^/\\]*[*?[{].*/s, "") : path;
    const count = sources.filter((source) => !isVaultOnly(source) && isWithin(source.path, start)).length;
    const failure = disk.failures.find((failed) => isWithin(start, failed.path))?.reason;
    const state = count > 0 ? "found" : failure ? "failed" : existsSync(start) ? "empty" : "missing";
    const nothing = failure ?? (state === "empty" ? "empty" : "no such folder");
    return { agent: root.agent, path, state, found: count === 0 ? nothing : pluralize(count, "file") };
  });
}
