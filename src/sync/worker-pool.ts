import { once } from "node:events";
import { availableParallelism } from "node:os";
import { setImmediate as turn } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import type { ReadProblem } from "../model/session.ts";
import { collectSooner } from "../runtime/memory.ts";
import type { Index } from "../store/database.ts";
import type { IndexJob } from "./indexer.ts";
import { abandonQueue, countDoneJobs, createJobQueue, type JobQueue, processQueue } from "./queue.ts";

export type IndexThreadTask = Readonly<{ indexPath: string; queue: JobQueue }>;
export type IndexThreadResult =
  Readonly<{ failures: ReadProblem[] }> | Readonly<{ error: string; code: string | undefined }>;
type OnCommit = (done: number) => void;

/** Below this, the work is done before a thread has started. */
const WORTH_A_THREAD_BYTES = 16 * 1024 * 1024;
const BYTES_PER_FILE = 16 * 1024;
/** Each thread costs memory, and they all write through one file. */
const MAX_THREADS = 3;

async function runThread(task: IndexThreadTask): Promise<ReadProblem[]> {
  const worker = new Worker(new URL("./index-worker.js", import.meta.url), {
    workerData: task,
    resourceLimits: { maxYoungGenerationSizeMb: 48 },
  });
  const [message] = await once(worker, "message");
  const answer: IndexThreadResult = message;
  if ("error" in answer) throw Object.assign(new Error(answer.error), { code: answer.code });
  return answer.failures;
}

async function runOnThisThread(queue: JobQueue, index: Index, onCommit: OnCommit): Promise<ReadProblem[]> {
  for (const work = processQueue(queue, index); ; await turn()) {
    const step = work.next();
    if (step.done) return step.value;
    onCommit(countDoneJobs(queue));
  }
}

/** Runs the jobs on this thread and, if there are many, on others too. Returns the sources that could not be read. */
export async function runJobs(index: Index, jobs: readonly IndexJob[], onCommit: OnCommit): Promise<ReadProblem[]> {
  const queue = createJobQueue(jobs);
  const bytes = jobs.reduce((sum, job) => sum + BYTES_PER_FILE + (job.appendTo === null ? job.source.size : 0), 0);
  const threads =
    index.inMemory || bytes < WORTH_A_THREAD_BYTES ? 1 : Math.min(availableParallelism(), MAX_THREADS, jobs.length);
  if (threads > 1) collectSooner();
  const helpers = Array.from({ length: threads - 1 }, () => runThread({ indexPath: index.path, queue }));
  const pool = [...helpers, runOnThisThread(queue, index, onCommit)];
  try {
    return (await Promise.all(pool)).flat();
  } catch (error) {
    // The lock must not be released while a thread still writes.
    abandonQueue(queue);
    await Promise.allSettled(pool);
    throw error;
  }
}
