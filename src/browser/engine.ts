/** The browser's link to the history. Searching is done by a thread, and indexing by a process, so that keys never wait. */
import { existsSync } from "node:fs";
import { Worker } from "node:worker_threads";
import { rootsOf } from "../agents/roots.ts";
import type { Context } from "../config/context.ts";
import { reasonOf } from "../model/user-error.ts";
import { keepHeapsSmall } from "../runtime/memory.ts";
import { locateIndex } from "../store/location.ts";
import type { ListRequest, News, Request } from "../view/protocol.ts";
import { IndexingProcess } from "./engine/indexing-process.ts";
import type { FromWorker, ToWorker, WorkerTask } from "./engine/messages.ts";

export type Engine = Readonly<{
  send(request: Request): void;
  /** Messages that arrived before this call are delivered at once. */
  listen(handler: (news: News) => void): void;
  close(): void;
}>;

/** No watch reports a network disk's changes or an agent's death, so typing triggers a rescan this often. */
const LOOK_AGAIN_MS = 10_000;

export function startEngine(context: Context, first: ListRequest, only?: ReadonlySet<string>): Engine {
  const location = locateIndex(context.host);
  const cold = !existsSync(location.path);
  const workerData: WorkerTask = { context, location, first, only };
  const resourceLimits = { maxYoungGenerationSizeMb: 6 };
  const worker = new Worker(new URL("./search-worker.js", import.meta.url), { workerData, resourceLimits });
  const post = (message: ToWorker) => worker.postMessage(message);
  const task = {
    indexPath: location.path,
    roots: rootsOf(context.host, context.settings),
    vault: context.settings.vault,
    semantic: context.settings.semantic,
  };
  const watcher = new IndexingProcess(task, (news) => post({ type: "sync", news }));
  // An existing index can be shown at once, so the sync worker starts only after the first rows.
  if (cold) watcher.poke();
  let lookedAt = performance.now();
  const look = () => {
    lookedAt = performance.now();
    watcher.poke();
  };

  const early: News[] = [];
  let handle = (news: News) => void early.push(news);
  worker.on("message", (message: FromWorker) => {
    if (message.type === "rescan") look();
    else if (message.type === "started") keepHeapsSmall();
    else handle(message);
  });
  worker.on("error", (error) => handle({ type: "failed", reason: reasonOf(error) }));
  return {
    send(request) {
      post(request);
      if (performance.now() - lookedAt < LOOK_AGAIN_MS) return;
      lookedAt = performance.now();
      if (watcher.resting) post({ type: "check" });
      else watcher.poke();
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
