import { basename, dirname, join } from "node:path";
import type { Host } from "../../config/host.ts";
import { asRecord } from "../../model/json.ts";
import type { LiveSession } from "../../model/session.ts";
import type { Source } from "../agent.ts";
import { createSourceWithCompanions } from "../shared/companions.ts";
import { isRunning } from "../shared/processes.ts";
import { joinSessionPath } from "../shared/source-paths.ts";
import type { TrackedFs } from "../shared/tracked-fs.ts";
import { listCopilotSubagents } from "./subagents.ts";

export const STATE_FOLDER = "session-state";
const EVENTS = "events.jsonl";

/** Before version 1.0, a session was one file and had no folder. */
export const parseSessionId = (path: string) =>
  basename(path) === EVENTS ? basename(dirname(path)) : basename(path, ".jsonl");

/** Lists a session and the subagents whose events are interleaved with its own. */
export function listSourcesInFile(path: string, disk: TrackedFs): Source[] {
  const key = parseSessionId(path);
  const companions = basename(path) === EVENTS ? [join(dirname(path), "workspace.yaml")] : [];
  const [file] = createSourceWithCompanions(key, path, companions, disk);
  if (!file) return [];
  const subagents = disk.remember(path, ({ size }) => listCopilotSubagents(path, size)) ?? [];
  return [
    file,
    ...subagents.map(({ id, parentId, size }) => ({
      key: `${key}/${id}`,
      path: joinSessionPath(path, id),
      fingerprint: String(size),
      size,
      modifiedAt: file.modifiedAt,
      facts: { id, parentId: parentId ?? key },
    })),
  ];
}

export function listCopilotSources(root: string, disk: TrackedFs): Source[] {
  const items = disk.list(join(root, STATE_FOLDER)).filter(({ name }) => !name.startsWith("."));
  const current = items.flatMap(({ path, isFolder }) => {
    if (!isFolder) return [];
    // The folder is made before its events, and must be watched for them.
    disk.folders.push(path);
    return listSourcesInFile(join(path, EVENTS), disk);
  });
  const known = new Set(current.map(({ key }) => key));
  const flat = items.filter(
    ({ name, isFolder }) => !isFolder && name.endsWith(".jsonl") && !known.has(parseSessionId(name)),
  );
  return [...current, ...flat.flatMap(({ path }) => listSourcesInFile(path, disk))];
}

export function listCopilotLiveSessions(root: string, disk: TrackedFs, _host: Host, hidden = false): LiveSession[] {
  const folders = disk.list(join(root, STATE_FOLDER)).filter(({ isFolder }) => isFolder);
  return folders.flatMap(({ name: id, path }): LiveSession[] => {
    // A lock outlives a process that was killed.
    const pids = disk.list(path).map(({ name }) => Number(/^inuse\.(\d+)\.lock$/.exec(name)?.[1]));
    const pid = pids.find((each) => (hidden ? each > 0 : isRunning(each)));
    if (pid === undefined) return [];
    const { working } = asRecord(disk.json(join(root, "open-sessions-state.json"))[id]);
    return [{ id, pid, state: working === true ? "working" : working === false ? "idle" : "loaded" }];
  });
}
