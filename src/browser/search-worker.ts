/** The browser's search thread. */
import { parentPort, workerData } from "node:worker_threads";
import type { ToWorker } from "./engine/messages.ts";
import { Service } from "./engine/service.ts";

const service = new Service(workerData, (message) => parentPort?.postMessage(message));
parentPort?.on("message", (message: ToWorker) => service.take(message));
