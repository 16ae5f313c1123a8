import { statSync } from "node:fs";
import { join } from "node:path";
import type { Host } from "../../config/host.ts";
import { attempt } from "../../model/attempt.ts";
import { asNumber, asText, asTime, type Json } from "../../model/json.ts";
import type { LiveSession } from "../../model/session.ts";
import type { Exits } from "../agent.ts";
import { readRecords, UNCOUNTED } from "../shared/lines.ts";
import { isRunning } from "../shared/processes.ts";
import type { TrackedFs } from "../shared/tracked-fs.ts";

const STATES = new Map<unknown, LiveSession["state"]>([
  ["busy", "working"],
  ["waiting", "waiting"],
  ["idle", "idle"],
]);

function parseStatusFile(status: Json, hidden: boolean): LiveSession | undefined {
  const id = asText(status.sessionId);
  const pid = asNumber(status.pid);
  // The file outlives a process that was killed.
  if (!id || pid === undefined || !(hidden || isRunning(pid, asText(status.procStart)))) return undefined;
  return {
    id,
    pid,
    state: STATES.get(status.status) ?? "loaded",
    waitingFor: asText(status.waitingFor),
    since: asTime(status.statusUpdatedAt) ?? asTime(status.updatedAt) ?? asTime(status.startedAt),
  };
}

function readStatusFiles(root: string, disk: TrackedFs): Json[] {
  const files = disk.list(join(root, "sessions")).filter((item) => /^\d+\.json$/.test(item.name));
  return files.map((item) => disk.json(item.path));
}

export function listClaudeLiveSessions(root: string, disk: TrackedFs, _host: Host, hidden = false): LiveSession[] {
  return readStatusFiles(root, disk).flatMap((status) => parseStatusFile(status, hidden) ?? []);
}

const TAIL_BYTES = 8192;

/** Claude Code appends its running totals as it exits, whether the user quit or a signal asked it to. */
function readExitTime(path: string): number | undefined {
  const { size, mtimeMs } = statSync(path);
  let last: Json | undefined;
  const keep = (row: Json) => {
    last = row;
    return true;
  };
  readRecords(path, UNCOUNTED, keep, Math.max(0, size - TAIL_BYTES));
  return last?.type === "cost-state" ? mtimeMs : undefined;
}

export const claudeExits: Exits = {
  listLeftRecords: (root, disk) =>
    readStatusFiles(root, disk).flatMap((status) => {
      const left = parseStatusFile(status, false) ? undefined : parseStatusFile(status, true);
      return left?.since ? { id: left.id, at: left.since } : [];
    }),
  readExit(_root, path) {
    const at = attempt(() => readExitTime(path));
    return at === undefined ? undefined : { at, isOwn: true };
  },
};
