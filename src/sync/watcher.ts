/**
 * The sync worker's `watch` mode, which indexes for the browser. As a separate process it can run at a low priority, be
 * killed at once, and finish a write while the browser is suspended.
 */

import { setTimeout as sleep } from "node:timers/promises";
import type { Root } from "../agents/roots.ts";
import type { SemanticSettings, VaultSettings } from "../config/settings.ts";
import type { Live, Place, Problem } from "../model/session.ts";
import { reasonOf } from "../model/user-error.ts";
import { killSelf, Parent } from "../runtime/parent-process.ts";
import { lowerProcessPriority } from "../runtime/priority.ts";
import { Changes } from "./folder-watcher.ts";
import type { Progress } from "./refresh.ts";
import { placesIn, type Survey } from "./scan.ts";
import { findUnknownStores } from "./unknown-stores.ts";
import { follow } from "./watch-loop.ts";
import type { Handover } from "./watch-state.ts";

/** The first message starts the worker, and each later one requests a rescan. */
export type WatcherTask = Readonly<{
  indexPath: string;
  roots: readonly Root[];
  vault: VaultSettings;
  semantic: SemanticSettings | null;
  /** After this long without work, the worker reports that it can be stopped. */
  idleAfterMs: number;
}>;

export type WatcherNews =
  | Readonly<{ type: "progress"; progress: Progress }>
  | Readonly<{ type: "rebuilding" }>
  | Readonly<{ type: "embedded" }>
  | Readonly<{ type: "backed-up"; first: boolean; failures: readonly Problem[] }>
  | Readonly<{ type: "current"; places: readonly Place[]; failures: readonly Problem[]; live: [string, Live][] }>
  | Readonly<{ type: "unknown"; stores: readonly Problem[] }>
  /** `scanRequests` counts the requests that the worker has handled. */
  | Readonly<{ type: "idle"; state: Handover; scanRequests: number }>
  | Readonly<{ type: "failed"; reason: string }>;

const RETRY_MS = 5000;
/** The check for unknown formats waits this many times as long as it last took, so that it costs little on a busy history. */
const CHECK_PAUSE = 100;

const changes = new Changes({ polls: false });
let scanRequests = 1;
const parent = new Parent<WatcherTask, WatcherNews>();
const tell = parent.send;

async function embedderFor({ indexPath, roots, semantic }: WatcherTask): Promise<() => void> {
  if (!semantic) return () => {};
  const { embedInBackground } = await import("./embedder.ts");
  return embedInBackground({ indexPath, roots, semantic }, ({ fault }) => fault ?? tell({ type: "embedded" }));
}

let nextCheckAt = 0;

function checkFormats(surveys: readonly Survey[]): void {
  const start = performance.now();
  if (start < nextCheckAt) return;
  tell({ type: "unknown", stores: surveys.flatMap(findUnknownStores) });
  nextCheckAt = start + CHECK_PAUSE * (performance.now() - start);
}

async function watch(task: WatcherTask, embed: () => void): Promise<void> {
  const { indexPath, roots, vault, semantic, idleAfterMs } = task;
  const onIdle = (state: Handover) => changes.pending || tell({ type: "idle", state, scanRequests });
  const rounds = follow(indexPath, roots, {
    promptLogs: true,
    changes,
    backup: {
      settings: vault,
      onFirst: () => tell({ type: "backed-up", first: true, failures: [] }),
      onKept: ({ first, failures }) => tell({ type: "backed-up", first, failures }),
    },
    // Vectors are computed long after the index is current.
    idle: semantic ? undefined : { afterMs: idleAfterMs, onIdle },
    onProgress: (progress) => tell({ type: "progress", progress }),
    onRebuild: () => tell({ type: "rebuilding" }),
  });
  for await (const { surveys, failures, live } of rounds) {
    tell({ type: "current", places: surveys.flatMap(placesIn), failures, live: [...live] });
    checkFormats(surveys);
    embed();
  }
}

export async function runWatchMode(): Promise<void> {
  lowerProcessPriority();
  process.on("disconnect", killSelf);
  const task = await parent.receive(() => {
    scanRequests += 1;
    changes.poke();
  });
  const embed = await embedderFor(task);
  for (;;) {
    await watch(task, embed).catch((error) => tell({ type: "failed", reason: reasonOf(error) }));
    await sleep(RETRY_MS);
  }
}
