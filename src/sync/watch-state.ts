import { statSync } from "node:fs";
import type { LiveSessions } from "../agents/live.ts";
import type { Root } from "../agents/roots.ts";
import type { SavedStatSnapshot } from "../agents/shared/stat-snapshot.ts";
import type { TrackedFs } from "../agents/shared/tracked-fs.ts";
import type { Index } from "../store/database.ts";
import { listFileDependencies } from "../store/sources.ts";
import { hasSameNeeds, type RootScan } from "./scan.ts";
import { createWatchList, type WatchList } from "./watch-list.ts";

/** What the sync worker passes to the idle watcher before it is stopped. `live` lists the open sessions as JSON. */
export type WatchState = Readonly<{
  roots: readonly Root[];
  watched: WatchList;
  snapshots: readonly SavedStatSnapshot[];
  live: string;
}>;

/** Leaves out what comes from processes and tmux, so that an idle watcher has to ask neither. */
export function serializeRecords(sessions: LiveSessions): string {
  return JSON.stringify(
    Array.from(sessions, ([key, { terminal, pane: _pane, detached: _detached, ...record }]) => [
      key,
      terminal ? { ...record, state: "loaded", waitingFor: undefined } : record,
    ]),
  );
}

/** Returns null unless `stat` would reveal every later change. `liveDisk` is where the open sessions were found. */
export function captureWatchState(
  index: Index,
  scans: readonly RootScan[],
  live: LiveSessions,
  liveDisk: TrackedFs,
): WatchState | null {
  const { dev } = statSync(index.path);
  for (const { root, disk, seenAt } of scans) {
    for (const path of listFileDependencies(index, root).flatMap(Object.keys)) disk.isFile(path);
    if (disk.failures.length > 0 || !disk.snapshot.isReliable(seenAt, dev) || !hasSameNeeds(index, root)) return null;
  }
  const [roots, disks] = [scans.map(({ root }) => root), scans.map(({ disk }) => disk)];
  return {
    roots,
    watched: createWatchList(roots, [liveDisk, ...disks], live),
    snapshots: disks.map((disk) => disk.snapshot.saved),
    live: serializeRecords(live),
  };
}
