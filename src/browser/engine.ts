/** The browser's link to the history. Searching is done by a thread, and indexing by a process, so that keys never wait. */
import { existsSync } from "node:fs";
import { Worker } from "node:worker_threads";
import { listRoots } from "../agents/roots.ts";
import type { Context } from "../config/context.ts";
import { describeError } from "../model/user-error.ts";
import { keepHeapsSmall } from "../runtime/memory.ts";
import type { IndexLocation } from "../store/location.ts";
import { locateIndex } from "../store/location.ts";
import type { WatchMessage } from "../sync/watch-mode.ts";
import type { EngineMessage, EngineRequest, ListRequest } from "../view/protocol.ts";
import { IndexingProcess } from "./engine/indexing-process.ts";

export type Engine = Readonly<{
  send(request: EngineRequest): void;
  /** Messages that arrived before this call are delivered at once. */
  listen(handler: (message: EngineMessage) => void): void;
  close(): void;
}>;

/** `only` restricts the list to the sessions with these paths. */
export type SearchThreadTask = Readonly<{
  context: Context;
  location: IndexLocation;
  first: ListRequest;
  only?: ReadonlySet<string>;
}>;

/** `check` asks whether anything has changed while the sync worker is stopped. */
export type ToSearchThread =
  EngineRequest | Readonly<{ type: "sync"; update: WatchMessage }> | Readonly<{ type: "check" }>;

/** `rescan` is passed on to the sync worker. `started` says that the thread's code is loaded and cached. */
export type FromSearchThread = EngineMessage | Readonly<{ type: "rescan" }> | Readonly<{ type: "started" }>;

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
  const watcher = new IndexingProcess(task, (update) => post({ type: "sync", update }));
  // An existing index can be shown at once, so the sync worker starts only after the first rows.
  if (cold) watcher.requestScan();
  let scannedAt = performance.now();
  const rescan = () => {
    scannedAt = performance.now();
    watcher.requestScan();
  };

  const early: EngineMessage[] = [];
  let handle = (message: EngineMessage) => void early.push(message);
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
      handle = (message) => void handler(message);
      for (const message of early.splice(0)) handler(message);
    },
    close() {
      handle = () => {};
      watcher.stop();
      void worker.terminate();
    },
  };
}
