/**
 * The sync worker's `watch` mode, which indexes for the browser. As a separate process it can run at a lower priority, be
 * killed at once, and finish a write while the browser is suspended.
 */

import { setTimeout as sleep } from "node:timers/promises";
import type { Root } from "../agents/roots.ts";
import type { SemanticSettings, VaultSettings } from "../config/settings.ts";
import type { HistoryLocation, LiveSession, ReadProblem } from "../model/session.ts";
import { describeError } from "../model/user-error.ts";
import { killSelf, Parent } from "../runtime/parent-process.ts";
import { lowerProcessPriority, NICENESS } from "../runtime/priority.ts";
import { FolderWatcher } from "./folder-watcher.ts";
import type { RefreshProgress } from "./refresh.ts";
import { listScanPlaces, type RootScan } from "./scan.ts";
import { findUnknownStores } from "./unknown-stores.ts";
import { watchAndSync } from "./watch-loop.ts";
import type { WatchState } from "./watch-state.ts";

/** The first message starts the worker, and each later one requests a rescan. */
export type WatchTask = Readonly<{
  indexPath: string;
  roots: readonly Root[];
  vault: VaultSettings;
  semantic: SemanticSettings | null;
  /** After this long without work, the worker reports that it can be stopped. */
  idleAfterMs: number;
}>;

export type WatchMessage =
  | Readonly<{ type: "progress"; progress: RefreshProgress }>
  | Readonly<{ type: "rebuilding" }>
  | Readonly<{ type: "embedded" }>
  | Readonly<{ type: "backed-up"; first: boolean; failures: readonly ReadProblem[] }>
  | Readonly<{
      type: "current";
      places: readonly HistoryLocation[];
      failures: readonly ReadProblem[];
      live: [string, LiveSession][];
    }>
  | Readonly<{ type: "unknown"; stores: readonly ReadProblem[] }>
  /** `scanRequests` counts the requests that the worker has handled. */
  | Readonly<{ type: "idle"; state: WatchState; scanRequests: number }>
  | Readonly<{ type: "failed"; reason: string }>;

const RETRY_MS = 5000;
/** The check for unknown formats waits this many times as long as it last took, so that it costs little on a busy history. */
const CHECK_PAUSE = 100;

const changes = new FolderWatcher({ polls: false });
let scanRequests = 1;
const parent = new Parent<WatchTask, WatchMessage>();
const send = parent.send;

async function createEmbedder({ indexPath, roots, semantic }: WatchTask): Promise<() => void> {
  if (!semantic) return () => {};
  const { embedInBackground } = await import("./embedder.ts");
  return embedInBackground({ indexPath, roots, semantic }, ({ fault }) => fault ?? send({ type: "embedded" }));
}

let nextCheckAt = 0;

function checkFormats(scans: readonly RootScan[]): void {
  const start = performance.now();
  if (start < nextCheckAt) return;
  send({ type: "unknown", stores: scans.flatMap(findUnknownStores) });
  nextCheckAt = start + CHECK_PAUSE * (performance.now() - start);
}

async function watch(task: WatchTask, embed: () => void): Promise<void> {
  const { indexPath, roots, vault, semantic, idleAfterMs } = task;
  const onIdle = (state: WatchState) => changes.pending || send({ type: "idle", state, scanRequests });
  const rounds = watchAndSync(indexPath, roots, {
    promptLogs: true,
    changes,
    backup: {
      settings: vault,
      onFirst: () => send({ type: "backed-up", first: true, failures: [] }),
      onBackedUp: ({ first, failures }) => send({ type: "backed-up", first, failures }),
    },
    // Vectors are computed long after the index is current.
    idle: semantic ? undefined : { afterMs: idleAfterMs, onIdle },
    onProgress: (progress) => send({ type: "progress", progress }),
    onRebuild: () => send({ type: "rebuilding" }),
  });
  for await (const { scans, failures, live } of rounds) {
    send({ type: "current", places: scans.flatMap(listScanPlaces), failures, live: [...live] });
    checkFormats(scans);
    embed();
  }
}

export async function runWatchMode(): Promise<void> {
  lowerProcessPriority(NICENESS.awaited);
  process.on("disconnect", killSelf);
  const task = await parent.receive(() => {
    scanRequests += 1;
    changes.markChanged();
  });
  const embed = await createEmbedder(task);
  for (;;) {
    await watch(task, embed).catch((error) => send({ type: "failed", reason: describeError(error) }));
    await sleep(RETRY_MS);
  }
}
