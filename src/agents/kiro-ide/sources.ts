/** The extension's own storage, as versions before 1.0 used it. */

import { hash as digest } from "node:crypto";
import { basename, join } from "node:path";
import { asRecord, asRecords, asText, asTexts, asTime, type Json } from "../../model/json.ts";
import type { Source } from "../agent.ts";
import { readDocument } from "../shared/documents.ts";
import { attachFacts, listSubfolders } from "../shared/listing.ts";
import type { TrackedFs } from "../shared/tracked-fs.ts";

const INDEX = "sessions.json";
const hash = (name: string) => digest("sha256", name).slice(0, 32);

export const getWorkspaceFolder = (session: Json) =>
  asText(session.workspaceDirectory) || asText(session.workspacePath) || undefined;

function readIndex(folder: string, disk: TrackedFs) {
  const path = join(folder, INDEX);
  const rows = disk.remember(path, () =>
    asRecords(readDocument(path)).map((row) => ({
      id: asText(row.sessionId),
      cwd: getWorkspaceFolder(row),
      createdAt: asTime(row.dateCreated) ?? undefined,
    })),
  );
  return new Map(rows?.map((row) => [row.id, row]));
}

function readOutline(path: string) {
  const session = asRecord(readDocument(path));
  return {
    cwd: getWorkspaceFolder(session),
    executions: asTexts(asRecords(session.history).map((item) => item.executionId)),
  };
}

/** Finds the file of an execution by its name or, failing that, by the id inside it. */
function createExecutionFinder(root: string, disk: TrackedFs): (cwd: string, id: string) => string | undefined {
  const byFolder = new Map<string, Map<string | undefined, string>>();
  const getId = (path: string) => disk.remember(path, () => asText(asRecord(readDocument(path)).executionId));
  return (cwd, id) => {
    const folder = join(root, hash(cwd), hash("KIRO::EXECUTION::SAVES"));
    const named = join(folder, hash(id));
    if (disk.isFile(named)) return named;
    const ids = byFolder.get(folder) ?? new Map(disk.walk(folder, 0).map(({ path }) => [getId(path), path]));
    byFolder.set(folder, ids);
    return ids.get(id);
  };
}

function listWorkspaceSources(root: string, folder: string, disk: TrackedFs): Source[] {
  const index = readIndex(folder, disk);
  const findExecutionFile = createExecutionFinder(root, disk);
  return disk.list(folder).flatMap(({ name, path }) => {
    const file = name !== INDEX && name.endsWith(".json") && disk.file(path);
    if (!file) return [];
    const key = basename(name, ".json");
    const outline = disk.remember(path, () => readOutline(path));
    const cwd = outline?.cwd ?? index.get(key)?.cwd;
    const others = [...new Set(outline?.executions)].flatMap((id) => (cwd && findExecutionFile(cwd, id)) || []);
    const parts = [file, ...others.flatMap((other) => disk.file(other) ?? [])];
    const fingerprint = hash([cwd, ...parts.map((part) => part.fingerprint)].join());
    const size = parts.reduce((sum, part) => sum + part.size, 0);
    return { key, path, others, ...file, fingerprint, size, facts: { cwd, createdAt: index.get(key)?.createdAt } };
  });
}

export function listStorageSources(root: string, disk: TrackedFs): Source[] {
  const hashed = disk.list(root).filter(({ name, isFolder }) => isFolder && /^[\da-f]{32}$/.test(name));
  // The name of a workspace's folder is base64 of an uncertain alphabet, so it is not decoded.
  const workspaces = listSubfolders(join(root, "workspace-sessions"), disk);
  const sessions = workspaces.flatMap(({ path }) => listWorkspaceSources(root, path, disk));
  const indexed = workspaces.flatMap(({ path }) => [...readIndex(path, disk).values()]);
  const folders = new Set(asTexts([...indexed, ...sessions.map(({ facts }) => facts)].map((each) => each?.cwd)));
  const byHash = new Map(Array.from(folders, (cwd) => [hash(cwd), cwd]));
  const chats = hashed.flatMap((workspace) =>
    disk.list(workspace.path).flatMap(({ name, path }) => {
      const file = name.endsWith(".chat") && disk.file(path);
      return file
        ? attachFacts({ key: basename(name, ".chat"), path, ...file }, { cwd: byHash.get(workspace.name) })
        : [];
    }),
  );
  return [...new Map([...chats, ...sessions].map((source) => [source.key, source])).values()];
}
