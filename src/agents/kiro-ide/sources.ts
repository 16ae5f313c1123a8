/** The extension's own storage, as versions before 1.0 used it. */

import { hash as digest } from "node:crypto";
import { basename, join } from "node:path";
import { type Json, record, records, text, texts, time } from "../../model/json.ts";
import type { Source } from "../agent.ts";
import { readDocument } from "../shared/documents.ts";
import type { Disk } from "../shared/tracked-fs.ts";

const INDEX = "sessions.json";
const hash = (name: string) => digest("sha256", name).slice(0, 32);

export const folderOf = (session: Json) => text(session.workspaceDirectory) || text(session.workspacePath) || undefined;

function indexIn(folder: string, disk: Disk) {
  const path = join(folder, INDEX);
  const rows = disk.remember(path, () =>
    records(readDocument(path)).map((row) => ({
      id: text(row.sessionId),
      cwd: folderOf(row),
      createdAt: time(row.dateCreated) ?? undefined,
    })),
  );
  return new Map(rows?.map((row) => [row.id, row]));
}

function outlineOf(path: string) {
  const session = record(readDocument(path));
  return { cwd: folderOf(session), executions: texts(records(session.history).map((item) => item.executionId)) };
}

/** Finds the file of an execution by its name or, failing that, by the id inside it. */
function executionFinder(root: string, disk: Disk): (cwd: string, id: string) => string | undefined {
  const byFolder = new Map<string, Map<string | undefined, string>>();
  const idOf = (path: string) => disk.remember(path, () => text(record(readDocument(path)).executionId));
  return (cwd, id) => {
    const folder = join(root, hash(cwd), hash("KIRO::EXECUTION::SAVES"));
    const named = join(folder, hash(id));
    if (disk.isFile(named)) return named;
    const ids = byFolder.get(folder) ?? new Map(disk.walk(folder, 0).map(({ path }) => [idOf(path), path]));
    byFolder.set(folder, ids);
    return ids.get(id);
  };
}

function workspaceSources(root: string, folder: string, disk: Disk): Source[] {
  const index = indexIn(folder, disk);
  const executionFile = executionFinder(root, disk);
  return disk.list(folder).flatMap(({ name, path }) => {
    const file = name !== INDEX && name.endsWith(".json") && disk.file(path);
    if (!file) return [];
    const key = basename(name, ".json");
    const outline = disk.remember(path, () => outlineOf(path));
    const cwd = outline?.cwd ?? index.get(key)?.cwd;
    const others = [...new Set(outline?.executions)].flatMap((id) => (cwd && executionFile(cwd, id)) || []);
    const parts = [file, ...others.flatMap((other) => disk.file(other) ?? [])];
    const fingerprint = hash([cwd, ...parts.map((part) => part.fingerprint)].join());
    const size = parts.reduce((sum, part) => sum + part.size, 0);
    return { key, path, others, ...file, fingerprint, size, facts: { cwd, createdAt: index.get(key)?.createdAt } };
  });
}

export function storageSources(root: string, disk: Disk): Source[] {
  const hashed = disk.list(root).filter(({ name, isFolder }) => isFolder && /^[\da-f]{32}$/.test(name));
  // The name of a workspace's folder is base64 of an uncertain alphabet, so it is not decoded.
  const workspaces = disk.list(join(root, "workspace-sessions")).filter(({ isFolder }) => isFolder);
  const sessions = workspaces.flatMap(({ path }) => workspaceSources(root, path, disk));
  const indexed = workspaces.flatMap(({ path }) => [...indexIn(path, disk).values()]);
  const folders = new Set(texts([...indexed, ...sessions.map(({ facts }) => facts)].map((each) => each?.cwd)));
  const byHash = new Map(Array.from(folders, (cwd) => [hash(cwd), cwd]));
  const chats = hashed.flatMap((workspace) =>
    disk.list(workspace.path).flatMap(({ name, path }) => {
      const file = name.endsWith(".chat") && disk.file(path);
      if (!file) return [];
      const cwd = byHash.get(workspace.name);
      return { key: basename(name, ".chat"), path, ...file, fingerprint: `${file.fingerprint} ${cwd}`, facts: { cwd } };
    }),
  );
  return [...new Map([...chats, ...sessions].map((source) => [source.key, source])).values()];
}
