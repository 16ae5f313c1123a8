import { basename, dirname, join } from "node:path";
import { expandPath, type Host } from "../../config/host.ts";
import { asNumber, asRecords, asText } from "../../model/json.ts";
import type { LiveSession, SessionFacts } from "../../model/session.ts";
import { DAY } from "../../model/time-spec.ts";
import type { Source } from "../agent.ts";
import { createSourceWithCompanions } from "../shared/companions.ts";
import { readDocument } from "../shared/documents.ts";
import { getEditorHome, listEditorServerHomes } from "../shared/folders.ts";
import { attachFacts, listSubfolders } from "../shared/listing.ts";
import { isRunning } from "../shared/processes.ts";
import type { TrackedFs } from "../shared/tracked-fs.ts";
import { getClineManifestPath, MESSAGES_SUFFIX } from "./session.ts";
import { API_HISTORY, isTask, TIMELINE } from "./task.ts";

const EXTENSION = "saoudrizwan.claude-dev";
const EDITORS = ["Code", "Code - Insiders", "VSCodium", "Cursor", "Windsurf"];

export const getClineHome = (host: Host) => expandPath(host.env.CLINE_DIR || "~/.cline", host);
export const getClineDataFolder = (host: Host) =>
  expandPath(host.env.CLINE_DATA_DIR || join(getClineHome(host), "data"), host);

/** The folder that an extension has in each editor. */
export function listExtensionStorages(host: Host, extension: string): string[] {
  const editors = [...EDITORS.map((editor) => getEditorHome(host, editor)), ...listEditorServerHomes(host)];
  return editors.map((user) => join(user, "globalStorage", extension));
}

export const listClineRoots = (host: Host) => [getClineDataFolder(host), ...listExtensionStorages(host, EXTENSION)];

export function getClineSessionsFolder(root: string, host: Host): string {
  const moved = host.env.CLINE_SESSION_DATA_DIR;
  return moved && root === getClineDataFolder(host) ? expandPath(moved, host) : join(root, "sessions");
}

function createSessionSource(path: string, disk: TrackedFs): Source[] {
  const folder = dirname(path);
  const name = basename(path, MESSAGES_SUFFIX);
  const manifest = getClineManifestPath(folder);
  if (name === basename(folder)) return createSourceWithCompanions(name, path, [manifest], disk);
  // A subagent takes its folder from the parent's manifest, whose other fields change with every turn.
  const cwd = disk.remember(manifest, () => asText(disk.json(manifest).cwd));
  const sources = createSourceWithCompanions(`${basename(folder)}/${name}`, path, [], disk);
  return sources.map((source) => ({ ...source, fingerprint: `${source.fingerprint} ${cwd}` }));
}

/** The folder and the model of each task, which its own files may lack. */
function readTaskFacts(root: string, disk: TrackedFs): Map<string, SessionFacts> {
  const path = join(root, "state", "taskHistory.json");
  const load = () =>
    asRecords(readDocument(path)).map((item): [string, SessionFacts] => [
      asText(item.id) ?? "",
      { cwd: asText(item.cwdOnTaskInitialization) || undefined, model: asText(item.modelId) },
    ]);
  return new Map(disk.remember(path, load));
}

function createTaskSource(folder: string, known: Map<string, SessionFacts>, disk: TrackedFs): Source[] {
  const id = basename(folder);
  const facts = { ...known.get(id), resumable: basename(dirname(dirname(folder))) !== EXTENSION };
  const companions = [API_HISTORY, "task_metadata.json"].map((name) => join(folder, name));
  return createSourceWithCompanions(id, join(folder, TIMELINE), companions, disk).map((each) =>
    attachFacts(each, facts),
  );
}

/** A resumed task becomes a session with the same id. For an editor's task, that session is in the data folder. */
function listTaskSources(root: string, disk: TrackedFs, host: Host): Source[] {
  const tasks = listSubfolders(join(root, "tasks"), disk);
  if (tasks.length === 0) return [];
  const stores = [getClineSessionsFolder(root, host)];
  if (basename(root) === EXTENSION) stores.push(getClineSessionsFolder(getClineDataFolder(host), host));
  const known = readTaskFacts(root, disk);
  return tasks
    .filter(({ name }) => !stores.some((store) => disk.isFile(join(store, name, name + MESSAGES_SUFFIX))))
    .flatMap(({ path }) => (disk.list(path).length > 0 ? createTaskSource(path, known, disk) : []));
}

export function listClineSources(root: string, disk: TrackedFs, host: Host): Source[] {
  const files = listSubfolders(getClineSessionsFolder(root, host), disk).flatMap(({ path }) => disk.list(path));
  const sessions = files.flatMap(({ name, path }) =>
    name.endsWith(MESSAGES_SUFFIX) ? createSessionSource(path, disk) : [],
  );
  return [...sessions, ...listTaskSources(root, disk, host)];
}

export function listClineSourcesInFile(path: string, disk: TrackedFs): Source[] {
  const folder = dirname(path);
  const tasks = isTask(path) ? createTaskSource(folder, readTaskFacts(dirname(dirname(folder)), disk), disk) : [];
  const sources = path.endsWith(MESSAGES_SUFFIX) ? createSessionSource(path, disk) : tasks;
  return sources.map((source) => ({ ...source, key: path }));
}

/**
 * The pid can belong to a hub, which outlives the terminal and leaves its sessions `idle`, so only running sessions
 * count.
 */
export function listClineLiveSessions(root: string, disk: TrackedFs, host: Host, hidden = false): LiveSession[] {
  return listSubfolders(getClineSessionsFolder(root, host), disk).flatMap(({ name, path }): LiveSession[] => {
    const recent = Date.now() - (disk.file(getClineManifestPath(path))?.modifiedAt ?? 0) < DAY;
    const manifest = recent ? disk.json(getClineManifestPath(path)) : {};
    const pid = asNumber(manifest.pid) ?? 0;
    if (manifest.status !== "running" || manifest.ended_at || !(hidden || isRunning(pid))) return [];
    return [{ id: name, pid: manifest.interactive === false ? pid : null, state: "working" }];
  });
}
