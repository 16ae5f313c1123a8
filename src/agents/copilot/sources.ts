import { basename, dirname, join } from "node:path";
import type { Host } from "../../config/host.ts";
import { record } from "../../model/json.ts";
import type { Live } from "../../model/session.ts";
import type { Source } from "../agent.ts";
import { withCompanions } from "../shared/companions.ts";
import { isRunning } from "../shared/processes.ts";
import { pathInside } from "../shared/source-paths.ts";
import type { Disk } from "../shared/tracked-fs.ts";
import { listSubagents } from "./subagents.ts";

export const STATE_FOLDER = "session-state";
const EVENTS = "events.jsonl";

/** Before version 1.0, a session was one file and had no folder. */
export const idOfFile = (path: string) =>
  basename(path) === EVENTS ? basename(dirname(path)) : basename(path, ".jsonl");

/** Lists a session and the subagents whose events are interleaved with its own. */
export function sourcesInFile(path: string, disk: Disk): Source[] {
  const key = idOfFile(path);
  const [file] = withCompanions(
    key,
    path,
    basename(path) === EVENTS ? [join(dirname(path), "workspace.yaml")] : [],
    disk,
  );
  if (!file) return [];
  const subagents = disk.remember(path, ({ size }) => listSubagents(path, size)) ?? [];
  return [
    file,
    ...subagents.map(({ id, parentId, size }) => ({
      key: `${key}/${id}`,
      path: pathInside(path, id),
      fingerprint: String(size),
      size,
      modifiedAt: file.modifiedAt,
      facts: { id, parentId: parentId ?? key },
    })),
  ];
}

export function listSources(root: string, disk: Disk): Source[] {
  const items = disk.list(join(root, STATE_FOLDER)).filter(({ name }) => !name.startsWith("."));
  const current = items.flatMap(({ path, isFolder }) => {
    if (!isFolder) return [];
    // The folder is made before its events, and must be watched for them.
    disk.folders.push(path);
    return sourcesInFile(join(path, EVENTS), disk);
  });
  const known = new Set(current.map(({ key }) => key));
  const flat = items.filter(({ name, isFolder }) => !isFolder && name.endsWith(".jsonl") && !known.has(idOfFile(name)));
  return [...current, ...flat.flatMap(({ path }) => sourcesInFile(path, disk))];
}

export function liveSessions(root: string, disk: Disk, _host: Host, hidden = false): Live[] {
  const folders = disk.list(join(root, STATE_FOLDER)).filter(({ isFolder }) => isFolder);
  return folders.flatMap(({ name: id, path }): Live[] => {
    // A lock outlives a process that was killed.
    const pids = disk.list(path).map(({ name }) => Number(/^inuse\.(\d+)\.lock$/.exec(name)?.[1]));
    const pid = pids.find((each) => (hidden ? each > 0 : isRunning(each)));
    if (pid === undefined) return [];
    const { working } = record(disk.json(join(root, "open-sessions-state.json"))[id]);
    return [{ id, pid, state: working === true ? "working" : working === false ? "idle" : "loaded" }];
  });
}
