import { basename, dirname, join } from "node:path";
import { expandPath, type Host } from "../../config/host.ts";
import { number, records, text } from "../../model/json.ts";
import type { Facts, Live } from "../../model/session.ts";
import { DAY } from "../../model/time-spec.ts";
import type { Source } from "../agent.ts";
import { withCompanions } from "../shared/companions.ts";
import { readDocument } from "../shared/documents.ts";
import { editorHome, listEditorServerHomes } from "../shared/folders.ts";
import { isRunning } from "../shared/processes.ts";
import type { Disk } from "../shared/tracked-fs.ts";
import { MESSAGES, manifestOf } from "./session.ts";
import { EXCHANGES, TIMELINE } from "./task.ts";

const EXTENSION = "saoudrizwan.claude-dev";
const EDITORS = ["Code", "Code - Insiders", "VSCodium", "Cursor", "Windsurf"];

export const clineHome = (host: Host) => expandPath(host.env.CLINE_DIR || "~/.cline", host);
export const dataFolder = (host: Host) => expandPath(host.env.CLINE_DATA_DIR || join(clineHome(host), "data"), host);

/** The folder that an extension has in each editor. */
export function listExtensionStorages(host: Host, extension: string): string[] {
  const editors = [...EDITORS.map((editor) => editorHome(host, editor)), ...listEditorServerHomes(host)];
  return editors.map((user) => join(user, "globalStorage", extension));
}

export const roots = (host: Host) => [dataFolder(host), ...listExtensionStorages(host, EXTENSION)];

export function sessionsFolder(root: string, host: Host): string {
  const moved = host.env.CLINE_SESSION_DATA_DIR;
  return moved && root === dataFolder(host) ? expandPath(moved, host) : join(root, "sessions");
}

const foldersIn = (folder: string, disk: Disk) => disk.list(folder).filter(({ isFolder }) => isFolder);

function sessionSource(path: string, disk: Disk): Source[] {
  const folder = dirname(path);
  const name = basename(path, MESSAGES);
  if (name === basename(folder)) return withCompanions(name, path, [manifestOf(folder)], disk);
  // A subagent takes its folder from the parent's manifest, whose other fields change with every turn.
  const cwd = disk.remember(manifestOf(folder), () => text(disk.json(manifestOf(folder)).cwd));
  return withCompanions(`${basename(folder)}/${name}`, path, [], disk).map((source) => ({
    ...source,
    fingerprint: `${source.fingerprint} ${cwd}`,
  }));
}

/** The folder and the model of each task, which its own files may lack. */
function taskFacts(root: string, disk: Disk): Map<string, Facts> {
  const path = join(root, "state", "taskHistory.json");
  const look = () =>
    records(readDocument(path)).map((item): [string, Facts] => [
      text(item.id) ?? "",
      { cwd: text(item.cwdOnTaskInitialization) || undefined, model: text(item.modelId) },
    ]);
  return new Map(disk.remember(path, look));
}

function taskSource(folder: string, known: Map<string, Facts>, disk: Disk): Source[] {
  const id = basename(folder);
  const facts = { ...known.get(id), resumable: basename(dirname(dirname(folder))) !== EXTENSION };
  const companions = [EXCHANGES, "task_metadata.json"].map((name) => join(folder, name));
  return withCompanions(id, join(folder, TIMELINE), companions, disk).map((source) => ({
    ...source,
    facts,
    fingerprint: `${source.fingerprint} ${JSON.stringify(facts)}`,
  }));
}

/** A resumed task becomes a session with the same id. For an editor's task, that session is in the data folder. */
function taskSources(root: string, disk: Disk, host: Host): Source[] {
  const tasks = foldersIn(join(root, "tasks"), disk);
  if (tasks.length === 0) return [];
  const stores = [sessionsFolder(root, host)];
  if (basename(root) === EXTENSION) stores.push(sessionsFolder(dataFolder(host), host));
  const known = taskFacts(root, disk);
  return tasks
    .filter(({ name }) => !stores.some((store) => disk.isFile(join(store, name, name + MESSAGES))))
    .flatMap(({ path }) => (disk.list(path).length > 0 ? taskSource(path, known, disk) : []));
}

export function listSources(root: string, disk: Disk, host: Host): Source[] {
  const files = foldersIn(sessionsFolder(root, host), disk).flatMap(({ path }) => disk.list(path));
  const sessions = files.flatMap(({ name, path }) => (name.endsWith(MESSAGES) ? sessionSource(path, disk) : []));
  return [...sessions, ...taskSources(root, disk, host)];
}

export function sourcesInFile(path: string, disk: Disk): Source[] {
  const folder = dirname(path);
  const tasks = basename(path) === TIMELINE ? taskSource(folder, taskFacts(dirname(dirname(folder)), disk), disk) : [];
  return (path.endsWith(MESSAGES) ? sessionSource(path, disk) : tasks).map((source) => ({ ...source, key: path }));
}

/**
 * The pid can belong to a hub, which outlives the terminal and leaves its sessions `idle`, so only running sessions
 * count.
 */
export function liveSessions(root: string, disk: Disk, host: Host, hidden = false): Live[] {
  return foldersIn(sessionsFolder(root, host), disk).flatMap(({ name, path }): Live[] => {
    const recent = Date.now() - (disk.file(manifestOf(path))?.modifiedAt ?? 0) < DAY;
    const manifest = recent ? disk.json(manifestOf(path)) : {};
    const pid = number(manifest.pid) ?? 0;
    if (manifest.status !== "running" || manifest.ended_at || !(hidden || isRunning(pid))) return [];
    return [{ id: name, pid: manifest.interactive === false ? pid : null, state: "working" }];
  });
}
