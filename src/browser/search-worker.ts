/** The browser's search thread. */
import { parentPort, workerData } from "node:worker_threads";
import { lowerThreadPriority } from "../runtime/priority.ts";
import { SearchService } from "./engine/service.ts";
import type { FromSearchThread, ToSearchThread } from "./engine.ts";

const service = new SearchService(workerData, (message) => parentPort?.postMessage(message));
// The first rows are as urgent as the first frame. After them, drawing has priority over searching.
setImmediate(lowerThreadPriority);
parentPort?.on("message", (message: ToSearchThread) => service.onMessage(message));

export const onCodeCached = () => parentPort?.postMessage({ type: "started" } satisfies FromSearchThread);
