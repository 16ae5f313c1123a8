import type { Root } from "../agents/roots.ts";
import type { ReadProblem } from "../model/session.ts";
import { takeLock, withLock } from "../runtime/lock.ts";
import { DamagedIndexError, type Index } from "../store/database.ts";
import { saveListing } from "../store/listings.ts";
import { removeOldIndexes } from "../store/location.ts";
import { addBloomFilters, SEGMENT_SIZE } from "../store/segments.ts";
import { listParts, removeSource, removeUnfinished } from "../store/sources.ts";
import type { ForgottenSession } from "../vault/forgotten.ts";
import type { IndexJob } from "./indexer.ts";
import { forgetLateSubagents } from "./late-subagents.ts";
import { adoptMovedSessions, scheduleRetries } from "./moved-sessions.ts";
import { hasNoWork, type PlanOptions, planRefresh, type RefreshPlan } from "./plan.ts";
import { isOutdated, listLogs, updatePromptsOnly } from "./prompt-logs.ts";
import { findIndexWork, listScanProblems, loadForgotten, type RootScan, scanRoots } from "./scan.ts";
import type { UnchangedRoot } from "./scan-cache.ts";
import { removeOldScratch } from "./scratch.ts";
import { runJobs } from "./worker-pool.ts";

/** Everything written after the time `reachedBack` has been read. */
export type RefreshProgress = Readonly<{
  done: number;
  total: number;
  reachedBack: number | null;
  waiting: boolean;
  backingUp?: boolean;
}>;

export type RefreshOptions = PlanOptions &
  Readonly<{
    /** Called after each commit, and while another process is writing. */
    onProgress?(progress: RefreshProgress): void;
  }>;

export type RefreshResult = Readonly<{
  scans: readonly RootScan[];
  unchanged: readonly UnchangedRoot[];
  read: number;
  removed: number;
  /** What could not be read this time. Permanent problems are recorded in the index. */
  failures: readonly ReadProblem[];
}>;

/** Brings the index up to date with what is under these roots. With nothing to do, it takes no lock and writes nothing. */
export async function refreshIndex(
  index: Index,
  roots: readonly Root[],
  options: RefreshOptions = {},
): Promise<RefreshResult> {
  const plan = planRefresh(index, roots, options);
  return hasNoWork(plan) ? skipWriting(plan) : applyRefreshPlan(index, plan, options);
}

function skipWriting({ scans, unchanged }: RefreshPlan): RefreshResult {
  return { scans, unchanged, read: 0, removed: 0, failures: scans.flatMap(listScanProblems) };
}

/** The writing half of a refresh. */
export function applyRefreshPlan(index: Index, plan: RefreshPlan, options: RefreshOptions): Promise<RefreshResult> {
  const { onProgress, only } = options;
  const onWait = () => onProgress?.({ done: 0, total: plan.work.jobs.length, reachedBack: null, waiting: true });
  const planAgain = (late: readonly ForgottenSession[] = [], full = options.full) => {
    // A folder that is gone may have just lost sessions to another.
    const former = plan.unchanged.filter(({ root }) => root.successor !== undefined);
    const roots = [...plan.scans, ...former].map(({ root }) => root);
    const scans = scanRoots(index, roots, [...loadForgotten(roots), ...late], only);
    return { scans, work: findIndexWork(index, scans, { full, only }) };
  };
  const write = async () => {
    // Another writer may have seen newer files than our scans did, and those must not be treated as deleted.
    const stale = index.version !== plan.version;
    if (index.replaced) throw new DamagedIndexError("the index was replaced");
    const first = stale ? planAgain() : plan;
    const allRoots = [...plan.scans, ...plan.unchanged].map(({ root }) => root);
    const moved = await adoptMovedSessions(first.work.jobs, allRoots);
    const planned = moved ? planAgain(moved.forgotten) : first;
    const late = await forgetLateSubagents(planned.work.jobs);
    const barred = [...(moved?.forgotten ?? []), ...late];
    let { scans, work } = late.length > 0 ? planAgain(barred) : planned;
    const prepare = () =>
      index.write(() => {
        removeUnfinished(index);
        for (const { root, disk } of scans) {
          const { notes } = disk;
          if (notes) saveListing(index, root, notes);
        }
        for (const source of work.gone) removeSource(index, source);
      });
    const run = (queue: readonly IndexJob[]) => {
      const total = queue.length;
      const report = (done: number) =>
        onProgress?.({ done, total, reachedBack: queue[done - 1]?.source.modifiedAt ?? null, waiting: false });
      report(0);
      return runJobs(index, queue, report);
    };
    const describeParts = () => JSON.stringify(allRoots.map((root) => listParts(index, root)));
    const parts = describeParts();
    prepare();
    const failures = await run(work.jobs);
    let [read, removed] = [work.jobs.length, work.gone.length];
    // Reading found subagents inside their parents' files, which are sources from now on.
    if (describeParts() !== parts) {
      const failed = new Set(failures.map(({ path }) => path));
      ({ scans, work } = planAgain(barred, false));
      const jobs = work.jobs.filter(({ source }) => !failed.has(source.path));
      prepare();
      failures.push(...(await run(jobs)));
      [read, removed] = [read + jobs.length, removed + work.gone.length];
    }
    read -= failures.length;
    const forgotten = [...loadForgotten(allRoots), ...(moved?.forgotten ?? [])];
    for (const logs of listLogs(options.promptLogs ? allRoots : [], scans))
      if (isOutdated(index, logs, forgotten, options.full))
        failures.push(...(await updatePromptsOnly(index, logs, { forgotten, run, full: options.full })));
    if (moved) index.write(() => scheduleRetries(index, moved.unfinished));
    // Every search reads all unmerged Bloom filters, so their number is kept small.
    index.write(() => addBloomFilters(index, [], SEGMENT_SIZE / 4));
    if (!index.inMemory) {
      removeOldScratch(index.path);
      removeOldIndexes(index.path, Date.now());
    }
    const unchanged = plan.unchanged.filter(({ root }) => !scans.some((scan) => scan.root === root));
    return { scans, unchanged, read, removed, failures: [...scans.flatMap(listScanProblems), ...failures] };
  };
  if (index.inMemory) return write();
  if (!only) return withLock(index.path, write, onWait);
  const release = takeLock(index.path);
  return release ? write().finally(release) : Promise.resolve(skipWriting(plan));
}
