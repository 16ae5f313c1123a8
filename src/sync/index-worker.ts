/** A thread that indexes sources from a shared queue. It replies with those that it could not read. */
import { parentPort, workerData } from "node:worker_threads";
import { describeError, getErrorCode } from "../model/user-error.ts";
import { Index, isDamageError } from "../store/database.ts";
import { processQueue } from "./queue.ts";
import type { IndexThreadResult, IndexThreadTask } from "./worker-pool.ts";

function drainQueue({ indexPath, queue }: IndexThreadTask): IndexThreadResult {
  let index: Index | undefined;
  try {
    index = new Index(indexPath);
    for (const work = processQueue(queue, index); ; ) {
      const step = work.next();
      if (step.done) return { failures: step.value };
    }
  } catch (error) {
    return { error: describeError(error), code: isDamageError(error) ? "SQLITE_CORRUPT" : getErrorCode(error) };
  } finally {
    index?.close();
  }
}

parentPort?.postMessage(drainQueue(workerData));
