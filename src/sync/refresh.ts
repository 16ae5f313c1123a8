import type { Root } from "../agents/roots.ts";
import type { Problem } from "../model/session.ts";
import { withLock } from "../runtime/lock.ts";
import { DamagedIndex, type Index } from "../store/database.ts";
import { saveListing } from "../store/listings.ts";
import { removeOldIndexes } from "../store/location.ts";
import { addSignatures, SEGMENT_SIZE } from "../store/segments.ts";
import { removeSource, removeUnfinished } from "../store/sources.ts";
import type { Forgotten } from "../vault/forgotten.ts";
import type { Job } from "./indexer.ts";
import { forgetLateSubagents } from "./late-subagents.ts";
import { adoptMovedSessions, scheduleRetries } from "./moved-sessions.ts";
import { describeParts } from "./parts.ts";
import { isIdle, type Plan, type PlanOptions, planFor } from "./plan.ts";
import { isOutdated, listLogs, updatePromptsOnly } from "./prompt-logs.ts";
import { forgottenUnder, problemsIn, type Survey, surveysOf, workFor } from "./scan.ts";
import type { Unchanged } from "./scan-cache.ts";
import { removeOldScratch } from "./scratch.ts";
import { runJobs } from "./worker-pool.ts";

/** Everything written after the time `reachedBack` has been read. */
export type Progress = Readonly<{
  done: number;
  total: number;
  reachedBack: number | null;
  waiting: boolean;
  keeping?: boolean;
}>;

export type RefreshOptions = PlanOptions &
  Readonly<{
    /** Called after each commit, and while another process is writing. */
    onProgress?(progress: Progress): void;
  }>;

export type Refreshed = Readonly<{
  surveys: readonly Survey[];
  unchanged: readonly Unchanged[];
  read: number;
  removed: number;
  /** What could not be read this time. Permanent problems are recorded in the index. */
  failures: readonly Problem[];
}>;

/** Brings the index up to date with what is under these roots. With nothing to do, it takes no lock and writes nothing. */
export async function refresh(index: Index, roots: readonly Root[], options: RefreshOptions = {}): Promise<Refreshed> {
  const plan = planFor(index, roots, options);
  if (!isIdle(plan)) return update(index, plan, options);
  const { surveys, unchanged } = plan;
  return { surveys, unchanged, read: 0, removed: 0, failures: surveys.flatMap(problemsIn) };
}

/** The writing half of a refresh. */
export function update(index: Index, plan: Plan, options: RefreshOptions): Promise<Refreshed> {
  const { onProgress } = options;
  const onWait = () => {
    const total = plan.work.jobs.length;
    onProgress?.({ done: 0, total, reachedBack: null, waiting: true });
  };
  const planAgain = (late: readonly Forgotten[] = [], full = options.full) => {
    // A folder that is gone may have just lost sessions to another.
    const former = plan.unchanged.filter(({ root }) => root.successor !== undefined);
    const roots = [...plan.surveys, ...former].map(({ root }) => root);
    const surveys = surveysOf(index, roots, [...forgottenUnder(roots), ...late]);
    return { surveys, work: workFor(index, surveys, { full }) };
  };
  const write = async () => {
    // Another writer may have seen newer files than our scans did, and those must not be treated as deleted.
    const stale = index.version !== plan.version;
    if (index.replaced) throw new DamagedIndex("the index was replaced");
    const first = stale ? planAgain() : plan;
    const allRoots = [...plan.surveys, ...plan.unchanged].map(({ root }) => root);
    const moved = await adoptMovedSessions(first.work.jobs, allRoots);
    const planned = moved ? planAgain(moved.forgotten) : first;
    const late = await forgetLateSubagents(planned.work.jobs);
    const barred = [...(moved?.forgotten ?? []), ...late];
    let { surveys, work } = late.length > 0 ? planAgain(barred) : planned;
    const prepare = () =>
      index.write(() => {
        removeUnfinished(index);
        for (const { root, disk } of surveys) {
          const { notes } = disk;
          if (notes) saveListing(index, root, notes);
        }
        for (const source of work.gone) removeSource(index, source);
      });
    const run = (queue: readonly Job[]) => {
      const report = (done: number) =>
        onProgress?.({
          done,
          total: queue.length,
          reachedBack: queue[done - 1]?.source.modifiedAt ?? null,
          waiting: false,
        });
      report(0);
      return runJobs(index, queue, report);
    };
    const parts = describeParts(index, allRoots);
    prepare();
    const failures = await run(work.jobs);
    let [read, removed] = [work.jobs.length, work.gone.length];
    // Reading found subagents inside their parents' files, which are sources from now on.
    if (describeParts(index, allRoots) !== parts) {
      const failed = new Set(failures.map(({ path }) => path));
      ({ surveys, work } = planAgain(barred, false));
      const jobs = work.jobs.filter(({ source }) => !failed.has(source.path));
      prepare();
      failures.push(...(await run(jobs)));
      [read, removed] = [read + jobs.length, removed + work.gone.length];
    }
    read -= failures.length;
    const forgotten = [...forgottenUnder(allRoots), ...(moved?.forgotten ?? [])];
    for (const logs of listLogs(options.promptLogs ? allRoots : [], surveys))
      if (isOutdated(index, logs, forgotten, options.full))
        failures.push(...(await updatePromptsOnly(index, logs, { forgotten, run, full: options.full })));
    if (moved) index.write(() => scheduleRetries(index, moved.unfinished));
    // Every search reads all unmerged Bloom filters, so their number is kept small.
    index.write(() => addSignatures(index, [], SEGMENT_SIZE / 4));
    if (!index.inMemory) {
      removeOldScratch(index.path);
      removeOldIndexes(index.path, Date.now());
    }
    return {
      surveys,
      unchanged: plan.unchanged.filter(({ root }) => !surveys.some((survey) => survey.root === root)),
      read,
      removed,
      failures: [...surveys.flatMap(problemsIn), ...failures],
    };
  };
  return index.inMemory ? write() : withLock(index.path, write, onWait);
}
