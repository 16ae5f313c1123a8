import type { ReadProblem } from "../model/session.ts";
import type { Index } from "../store/database.ts";
import { type IndexJob, SourceIndexer } from "./indexer.ts";

/** Several threads take these jobs in order. `counters` is in shared memory. */
export type JobQueue = Readonly<{ jobs: readonly IndexJob[]; counters: Int32Array }>;

const TAKEN = 0;
const DONE = 1;
/** The first commit comes at once, so that there is something to show; later ones are further apart, up to this. */
const LONGEST_BATCH_MS = 320;
const BATCH_BYTES = 24 * 1024 * 1024;

export function createJobQueue(jobs: readonly IndexJob[]): JobQueue {
  return { jobs, counters: new Int32Array(new SharedArrayBuffer(8)) };
}

export function countDoneJobs(queue: JobQueue): number {
  return Atomics.load(queue.counters, DONE);
}

export function abandonQueue(queue: JobQueue): void {
  Atomics.store(queue.counters, TAKEN, queue.jobs.length);
}

/** Works until the queue is empty, and yields after each commit. Returns the sources that could not be read. */
export function* processQueue(queue: JobQueue, index: Index): Generator<void, ReadProblem[]> {
  const indexer = new SourceIndexer(index);
  for (let batchMs = 20, more = true; more; batchMs = Math.min(2 * batchMs, LONGEST_BATCH_MS)) {
    const deadline = performance.now() + batchMs;
    let count = 0;
    for (let bytes = 0; count === 0 || (performance.now() < deadline && bytes < BATCH_BYTES); count++) {
      const job = queue.jobs[Atomics.add(queue.counters, TAKEN, 1)];
      more = job !== undefined;
      if (!job) break;
      indexer.read(job);
      bytes += job.source.size;
    }
    indexer.commit();
    Atomics.add(queue.counters, DONE, count);
    yield;
  }
  return indexer.failures;
}
