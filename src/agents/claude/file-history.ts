/** The copies that Claude makes of files before it edits them, in `file-history/SESSION/`. Rewinding needs them. */
import { join } from "node:path";
import { asRecord, asText, asTime, type Json } from "../../model/json.ts";
import { getBaseName, toAbsolutePath } from "../../model/paths.ts";
import type { FileBackups, FileRecord, Source } from "../agent.ts";
import { readRecords, UNCOUNTED } from "../shared/lines.ts";
import type { TrackedFs } from "../shared/tracked-fs.ts";

/**
 * How many of the newest sessions a listing checks for late copies. The rest are checked by the backup that newer
 * sessions trigger.
 */
const RECENT = 16;

const locateFolder = (root: string, key: string) => join(root, "file-history", key);

/** A subagent's key has a slash. Its copies are among those of its session. */
const isSession = (key: string) => !key.includes("/");

function listTracked(row: Json): [path: unknown, backup: unknown][] {
  if (row.type === "file-history-delta") return [[row.trackingPath, row.backup]];
  if (row.type !== "file-history-snapshot") return [];
  return Object.entries(asRecord(asRecord(row.snapshot).trackedFileBackups));
}

export function listBackupRecords(row: Json): FileRecord[] {
  return listTracked(row).flatMap(([tracked, backup]) => {
    const { backupFileName, backupTime, realParentDir } = asRecord(backup);
    const [name, given, folder] = [asText(backupFileName), asText(tracked), asText(realParentDir)];
    if (!name || !given) return [];
    const path = folder ? toAbsolutePath(getBaseName(given), folder) : given;
    return { type: "backup", name, path, at: asTime(backupTime) };
  });
}

function findOrigins(source: Source): Map<string, string[]> {
  const origins = new Map<string, string[]>();
  readRecords(source.path, UNCOUNTED, (row) => {
    for (const [path, backup] of listTracked(row)) {
      const { backupFileName, realParentDir } = asRecord(backup);
      const [name, places] = [asText(backupFileName), [path, realParentDir].flatMap((place) => asText(place) ?? [])];
      if (name && places.length > 0) origins.set(name, places);
    }
  });
  return origins;
}

export const fileBackups: FileBackups = {
  locate: (root, key) => (isSession(key) ? locateFolder(root, key) : undefined),
  findOrigins,
};

function findNewest(sources: Iterable<Source>): Source[] {
  const newest: Source[] = [];
  for (const source of sources) {
    if (source.modifiedAt <= (newest[RECENT - 1]?.modifiedAt ?? -Infinity) || !isSession(source.key)) continue;
    newest.splice(newest.findLastIndex(({ modifiedAt }) => modifiedAt >= source.modifiedAt) + 1, 0, source);
    if (newest.length > RECENT) newest.pop();
  }
  return newest;
}

/** Changes the fingerprint of each recent session that got a copy after its transcript last changed. */
export function noteLateCopies(root: string, sources: Map<string, Source>, disk: TrackedFs): void {
  for (const source of findNewest(sources.values())) {
    const changedAt = disk.getFolderChangeTime(locateFolder(root, source.key)) ?? 0;
    if (changedAt >= source.modifiedAt)
      sources.set(source.key, { ...source, fingerprint: `${source.fingerprint}@${changedAt}` });
  }
}
