import { join } from "node:path";
import type { Source } from "../agent.ts";
import { pickLatestCopies } from "../shared/latest-copies.ts";
import { listSubfolders } from "../shared/listing.ts";
import type { FolderEntry, TrackedFs } from "../shared/tracked-fs.ts";

export const LOG = "updates.jsonl";
export const CONTEXT = "chat_history.jsonl";
export const SUMMARY = "summary.json";
export const TOTALS = "usage.json";

function createSource(folder: FolderEntry, disk: TrackedFs, parents: Map<string, string>): Source[] {
  const names = new Set(disk.list(folder.path).map(({ name }) => name));
  const children = names.has("subagents") ? listSubfolders(join(folder.path, "subagents"), disk) : [];
  for (const child of children) parents.set(child.name, folder.name);

  const main = [LOG, CONTEXT].find((name) => names.has(name));
  const file = main && disk.file(join(folder.path, main));
  if (!file) return [];
  const toPath = (name: string) => join(folder.path, name);
  const stamps = (main === LOG ? [SUMMARY] : [SUMMARY, TOTALS]).map((name) => disk.file(toPath(name))?.fingerprint);
  const others = [
    ...[SUMMARY, CONTEXT, TOTALS].filter((name) => name !== main && names.has(name)).map(toPath),
    ...children.map(({ path }) => join(path, "meta.json")).filter((path) => disk.isFile(path)),
  ];
  return [{ ...file, key: folder.name, path: toPath(main), others, fingerprint: [file.fingerprint, ...stamps].join() }];
}

/** A subagent's folder is beside its parent's and does not name it. Only the parent's `subagents` folder links the two. */
export function listGrokSources(root: string, disk: TrackedFs): Source[] {
  const parents = new Map<string, string>();
  const found = listSubfolders(join(root, "sessions"), disk)
    .flatMap((project) => listSubfolders(project.path, disk))
    .flatMap((folder) => createSource(folder, disk, parents));
  return pickLatestCopies(found).map((source) => {
    const parentId = parents.get(source.key);
    if (!parentId) return source;
    return { ...source, fingerprint: `${source.fingerprint},${parentId}`, facts: { parentId, subagent: true } };
  });
}
