/** The browser's link to the history. Searching is done by a thread, and indexing by a process, so that keys never wait. */
import { existsSync } from "node:fs";
import { Worker } from "node:worker_threads";
import { listRoots } from "../agents/roots.ts";
import type { Context } from "../config/context.ts";
import { describeError } from "../model/user-error.ts";
import { keepHeapsSmall } from "../runtime/memory.ts";
import { locateIndex } from "../store/location.ts";
import type { EngineMessage, EngineRequest, ListRequest } from "../view/protocol.ts";
import { IndexingProcess } from "./engine/indexing-process.ts";
import type { FromSearchThread, SearchThreadTask, ToSearchThread } from "./engine/messages.ts";

export type Engine = Readonly<{
  send(request: EngineRequest): void;
  /** Messages that arrived before this call are delivered at once. */
  listen(handler: (news: EngineMessage) => void): void;
  close(): void;
}>;

/** No watch reports a network disk's changes or an agent's death, so typing triggers a rescan this often. */
const RESCAN_MS = 10_000;

export function startEngine(context: Context, first: ListRequest, only?: ReadonlySet<string>): Engine {
  const location = locateIndex(context.host);
  const cold = !existsSync(location.path);
  const workerData: SearchThreadTask = { context, location, first, only };
  const resourceLimits = { maxYoungGenerationSizeMb: 6 };
  const worker = new Worker(new URL("./search-worker.js", import.meta.url), { workerData, resourceLimits });
  const post = (message: ToSearchThread) => worker.postMessage(message);
  const task = {
    indexPath: location.path,
    roots: listRoots(context.host, context.settings),
    vault: context.settings.vault,
    semantic: context.settings.semantic,
  };
  const watcher = new IndexingProcess(task, (news) => post({ type: "sync", news }));
  // An existing index can be shown at once, so the sync worker starts only after the first rows.
  if (cold) watcher.requestScan();
  let scannedAt = performance.now();
  const rescan = () => {
    scannedAt = performance.now();
    watcher.requestScan();
  };

  const early: EngineMessage[] = [];
  let handle = (news: EngineMessage) => void early.push(news);
  worker.on("message", (message: FromSearchThread) => {
    if (message.type === "rescan") rescan();
    else if (message.type === "started") keepHeapsSmall();
    else handle(message);
  });
  worker.on("error", (error) => handle({ type: "failed", reason: describeError(error) }));
  return {
    send(request) {
      post(request);
      if (performance.now() - scannedAt < RESCAN_MS) return;
      scannedAt = performance.now();
      if (watcher.isIdle) post({ type: "check" });
      else watcher.requestScan();
    },
    listen(handler) {
      handle = (news) => void handler(news);
      for (const news of early.splice(0)) handler(news);
    },
    close() {
      handle = () => {};
      watcher.stop();
      void worker.terminate();
    },
  };
}
