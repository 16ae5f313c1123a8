/** The browser's search thread. */
import { parentPort, workerData } from "node:worker_threads";
import { lowerThreadPriority } from "../runtime/priority.ts";
import type { FromWorker, ToWorker } from "./engine/messages.ts";
import { Service } from "./engine/service.ts";

const service = new Service(workerData, (message) => parentPort?.postMessage(message));
// The first rows are as urgent as the first frame. After them, drawing has priority over searching.
setImmediate(lowerThreadPriority);
parentPort?.on("message", (message: ToWorker) => service.take(message));

export const onCodeKept = () => parentPort?.postMessage({ type: "started" } satisfies FromWorker);
