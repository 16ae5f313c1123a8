import { statSync } from "node:fs";
import type { LiveSessions } from "../agents/live.ts";
import type { Root } from "../agents/roots.ts";
import type { Sighted } from "../agents/shared/stat-snapshot.ts";
import type { Disk } from "../agents/shared/tracked-fs.ts";
import type { Index } from "../store/database.ts";
import { needsOfSources } from "../store/sources.ts";
import { hasSameNeeds, type Survey } from "./scan.ts";
import { createWatchList, type WatchList } from "./watch-list.ts";

/** What the sync worker passes to the idle watcher before it is stopped. `live` lists the open sessions as JSON. */
export type Handover = Readonly<{
  roots: readonly Root[];
  watched: WatchList;
  sighted: readonly Sighted[];
  live: string;
}>;

/** Returns null unless `stat` would reveal every later change. `liveDisk` is where the open sessions were found. */
export function handoverOf(
  index: Index,
  surveys: readonly Survey[],
  live: LiveSessions,
  liveDisk: Disk,
): Handover | null {
  const { dev } = statSync(index.path);
  for (const { root, disk, seenAt } of surveys) {
    for (const path of needsOfSources(index, root).flatMap(Object.keys)) disk.isFile(path);
    if (disk.failures.length > 0 || !disk.sightings.areTelling(seenAt, dev) || !hasSameNeeds(index, root)) return null;
  }
  const [roots, disks] = [surveys.map(({ root }) => root), surveys.map(({ disk }) => disk)];
  return {
    roots,
    watched: createWatchList(roots, [liveDisk, ...disks], live),
    sighted: disks.map((disk) => disk.sightings.sighted),
    live: JSON.stringify([...live]),
  };
}
