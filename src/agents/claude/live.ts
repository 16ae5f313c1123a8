import { join } from "node:path";
import type { Host } from "../../config/host.ts";
import { asNumber, asText, asTime, type Json } from "../../model/json.ts";
import type { LiveSession } from "../../model/session.ts";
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

export function listClaudeLiveSessions(root: string, disk: TrackedFs, _host: Host, hidden = false): LiveSession[] {
  return disk
    .list(join(root, "sessions"))
    .filter((item) => /^\d+\.json$/.test(item.name))
    .flatMap((item) => parseStatusFile(disk.json(item.path), hidden) ?? []);
}
