import type { Root } from "../agents/roots.ts";
import type { Index } from "../store/database.ts";
import { isOutdated, listLogs } from "./prompt-logs.ts";
import {
  findIndexWork,
  hasSameNeeds,
  type IndexWork,
  type LiveScope,
  loadForgotten,
  type RootScan,
  scanRoots,
} from "./scan.ts";
import { checkScanCache, saveScanCache, type UnchangedRoot } from "./scan-cache.ts";

export type PlanOptions = Readonly<{
  /** Read every source again, changed or not. */
  full?: boolean;
  /** Skip the scan of a root that is known to be unchanged. */
  brief?: boolean;
  /** Read the agents' prompt logs too. Only a caller that may show prompts-only sessions waits for that. */
  promptLogs?: boolean;
  /** Look only at these sessions, and write nothing if another process is writing. */
  only?: LiveScope;
}>;

/** `version` is the index's version from before the scan. Each root is either scanned or unchanged. */
export type RefreshPlan = Readonly<{
  version: number;
  scans: readonly RootScan[];
  unchanged: readonly UnchangedRoot[];
  work: IndexWork;
  hasOutdatedLogs: boolean;
}>;

export function planRefresh(index: Index, roots: readonly Root[], options: PlanOptions): RefreshPlan {
  const { full, brief, promptLogs, only } = options;
  const version = index.version;
  const forgotten = loadForgotten(roots);
  const unchanged = (brief ? roots : [])
    .flatMap((root) => checkScanCache(index, root, forgotten) ?? [])
    .filter(({ root }) => hasSameNeeds(index, root));
  const others = roots.filter((root) => !unchanged.some((each) => each.root === root));
  const scans = scanRoots(index, others, forgotten, only);
  if (!index.inMemory && !only) for (const scan of scans) saveScanCache(index, scan, forgotten);
  const logs = listLogs(promptLogs ? roots : [], scans);
  const hasOutdatedLogs = logs.some((each) => isOutdated(index, each, forgotten, full));
  return { version, scans, unchanged, work: findIndexWork(index, scans, { full, only }), hasOutdatedLogs };
}

export function hasNoWork({ work, scans, hasOutdatedLogs }: RefreshPlan): boolean {
  if (hasOutdatedLogs) return false;
  return work.jobs.length + work.gone.length === 0 && scans.every(({ disk }) => disk.notes === undefined);
}
