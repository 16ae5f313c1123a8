import { once } from "node:events";
import { availableParallelism } from "node:os";
import { setImmediate as turn } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import type { Problem } from "../model/session.ts";
import type { Index } from "../store/database.ts";
import type { Job } from "./indexer.ts";
import { abandon, doneIn, type Queue, queueOf, workOn } from "./queue.ts";

export type HelperTask = Readonly<{ indexPath: string; queue: Queue }>;
export type HelperAnswer = Readonly<{ failures: Problem[] }> | Readonly<{ error: string; code: string | undefined }>;

/** Below this, the work is done before a thread has started. */
const WORTH_A_THREAD_BYTES = 16 * 1024 * 1024;
const BYTES_PER_FILE = 16 * 1024;
/** Each thread costs memory, and they all write through one file. */
const MAX_THREADS = 3;

async function helper(task: HelperTask): Promise<Problem[]> {
  const worker = new Worker(new URL("./index-worker.js", import.meta.url), {
    workerData: task,
    resourceLimits: { maxYoungGenerationSizeMb: 48 },
  });
  const [message] = await once(worker, "message");
  const answer: HelperAnswer = message;
  if ("error" in answer) throw Object.assign(new Error(answer.error), { code: answer.code });
  return answer.failures;
}

async function lead(queue: Queue, index: Index, onCommit: (done: number) => void): Promise<Problem[]> {
  for (const work = workOn(queue, index); ; await turn()) {
    const step = work.next();
    if (step.done) return step.value;
    onCommit(doneIn(queue));
  }
}

/** Runs the jobs on this thread and, if there are many, on others too. Returns the sources that could not be read. */
export async function runJobs(
  index: Index,
  jobs: readonly Job[],
  onCommit: (done: number) => void,
): Promise<Problem[]> {
  const queue = queueOf(jobs);
  const bytes = jobs.reduce((sum, job) => sum + BYTES_PER_FILE + (job.appendTo === null ? job.source.size : 0), 0);
  const threads =
    index.inMemory || bytes < WORTH_A_THREAD_BYTES ? 1 : Math.min(availableParallelism(), MAX_THREADS, jobs.length);
  const helpers = Array.from({ length: threads - 1 }, () => helper({ indexPath: index.path, queue }));
  const crew = [...helpers, lead(queue, index, onCommit)];
  try {
    return (await Promise.all(crew)).flat();
  } catch (error) {
    // The lock must not be released while a thread still writes.
    abandon(queue);
    await Promise.allSettled(crew);
    throw error;
  }
}
