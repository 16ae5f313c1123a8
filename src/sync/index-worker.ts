/** A thread that indexes sources from a shared queue. It replies with those that it could not read. */
import { parentPort, workerData } from "node:worker_threads";
import { errorCode, reasonOf } from "../model/user-error.ts";
import { Index, isDamage } from "../store/database.ts";
import { workOn } from "./queue.ts";
import type { HelperAnswer, HelperTask } from "./worker-pool.ts";

function help({ indexPath, queue }: HelperTask): HelperAnswer {
  let index: Index | undefined;
  try {
    index = new Index(indexPath);
    for (const work = workOn(queue, index); ; ) {
      const step = work.next();
      if (step.done) return { failures: step.value };
    }
  } catch (error) {
    return { error: reasonOf(error), code: isDamage(error) ? "SQLITE_CORRUPT" : errorCode(error) };
  } finally {
    index?.close();
  }
}

parentPort?.postMessage(help(workerData));
