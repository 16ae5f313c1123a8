/** Chooses the folders and files whose changes can affect the index or the open sessions. */
import { existsSync } from "node:fs";
import type { LiveSessions } from "../agents/live.ts";
import type { Root } from "../agents/roots.ts";
import type { TrackedFs } from "../agents/shared/tracked-fs.ts";

export type WatchList = Readonly<{ folders: readonly string[]; files: readonly string[] }>;

/** On macOS each watched file takes a descriptor. */
const MAX_FILES = 64;

/**
 * On macOS a folder's watch reports nothing about a file while its writer keeps it open, but a watch on the file does.
 * Those likely to be held open are the files of open sessions, which can be old, and the files that changed last.
 */
function chooseFiles(disks: readonly TrackedFs[], live: LiveSessions): string[] {
  const ids = Array.from(live.values(), ({ id }) => id);
  const newestFirst = disks
    .flatMap((disk) => disk.snapshot.listFiles())
    .sort((a, b) => b.changedAt - a.changedAt)
    .map(({ path }) => path);
  const ofOpenSessions = newestFirst.filter((path) => ids.some((id) => path.includes(id)));
  return [...new Set([...ofOpenSessions.slice(0, MAX_FILES / 2), ...newestFirst.slice(0, MAX_FILES / 2)])];
}

export function createWatchList(roots: readonly Root[], disks: readonly TrackedFs[], live: LiveSessions): WatchList {
  const tops = roots.map((root) => root.path).filter(existsSync);
  const folders = new Set([...tops, ...disks.flatMap((disk) => disk.folders)]);
  return { folders: [...folders], files: chooseFiles(disks, live) };
}
