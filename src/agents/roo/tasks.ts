/**
 * Reads the tasks of Roo Code and of Kilo Code's earlier extension. They use Cline's format, plus one extra file per
 * task.
 */
import { basename, dirname, join } from "node:path";
import type { Host } from "../../config/host.ts";
import { asText, asTexts } from "../../model/json.ts";
import type { Recorder, Source } from "../agent.ts";
import { listExtensionStorages } from "../cline/sources.ts";
import { API_HISTORY, isTask, readTask, TIMELINE } from "../cline/task.ts";
import { createSourceWithCompanions } from "../shared/companions.ts";
import { attachFacts } from "../shared/listing.ts";
import { TrackedFs } from "../shared/tracked-fs.ts";

const ITEM = "history_item.json";

/** The CLI runs the extension against a mock of the editor. */
export const getTerminalStorage = ({ home }: Host) => join(home, ".vscode-mock", "global-storage");

export const listRooRoots = (host: Host) => [
  ...listExtensionStorages(host, "rooveterinaryinc.roo-cline"),
  getTerminalStorage(host),
];

function findTask(folder: string, resumable: boolean, disk: TrackedFs): Source[] {
  const companions = [API_HISTORY, ITEM].map((name) => join(folder, name));
  const sources = createSourceWithCompanions(basename(folder), join(folder, TIMELINE), companions, disk);
  return sources.map((source) => attachFacts(source, { resumable }));
}

export function listTasks(root: string, disk: TrackedFs, isResumable: (id: string) => boolean): Source[] {
  // Listing a task's folder also adds it to the watched folders.
  const folders = disk.list(join(root, "tasks")).filter(({ path, isFolder }) => isFolder && disk.list(path).length > 0);
  return folders.flatMap(({ name, path }) => findTask(path, isResumable(name), disk));
}

export function findTasksInFile(path: string, disk: TrackedFs): Source[] {
  const tasks = isTask(path) ? findTask(dirname(path), false, disk) : [];
  return tasks.map((source) => ({ ...source, key: path }));
}

export function readRooTask(source: Source, out: Recorder): undefined {
  const folder = dirname(source.path);
  const readItem = (task: string) => new TrackedFs().json(join(task, ITEM));
  const { workspace, parentTaskId, childIds } = readItem(folder);
  const findChildren = () =>
    asTexts(childIds).map((id) => ({ id, task: asText(readItem(join(dirname(folder), basename(id))).task) ?? "" }));
  const facts = { cwd: asText(workspace) || undefined, parentId: asText(parentTaskId) || undefined };
  readTask({ ...source, facts }, out, { inputIncludesWrites: true, findChildren });
}
