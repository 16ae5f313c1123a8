import { join } from "node:path";
import type { Host } from "../../config/host.ts";
import { type Json, number, text, time } from "../../model/json.ts";
import type { Live } from "../../model/session.ts";
import { isRunning } from "../shared/processes.ts";
import type { Disk } from "../shared/tracked-fs.ts";

const STATES = new Map<unknown, Live["state"]>([
  ["busy", "working"],
  ["waiting", "waiting"],
  ["idle", "idle"],
]);

function liveOf(status: Json, hidden: boolean): Live | undefined {
  const id = text(status.sessionId);
  const pid = number(status.pid);
  // The file outlives a process that was killed.
  if (!id || pid === undefined || !(hidden || isRunning(pid, text(status.procStart)))) return undefined;
  return {
    id,
    pid,
    state: STATES.get(status.status) ?? "loaded",
    waitingFor: text(status.waitingFor),
    // Of "work:@2.%5", only the pane's id stays right when the pane is moved or its session renamed.
    tmuxPane: text(status.tmux)?.match(/%\d+$/)?.[0],
    since: time(status.updatedAt) ?? time(status.startedAt),
  };
}

export function liveSessions(root: string, disk: Disk, _host: Host, hidden = false): Live[] {
  return disk
    .list(join(root, "sessions"))
    .filter((item) => /^\d+\.json$/.test(item.name))
    .flatMap((item) => liveOf(disk.json(item.path), hidden) ?? []);
}
