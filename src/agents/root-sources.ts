import { join } from "node:path";
import { getRealPath } from "../config/real-path.ts";
import type { Source } from "./agent.ts";
import { getAgent, type Root } from "./roots.ts";
import { globFiles } from "./shared/glob.ts";
import type { TrackedFs } from "./shared/tracked-fs.ts";

const stripHomePrefix = (glob: string) => glob.replace(/^~[/\\]/, "");

/** Lists the folders or patterns in which a root's sessions are found. */
export function listRootLocations(root: Root): string[] {
  const { patterns } = root;
  if (root.successor !== undefined) return [];
  if (!patterns) return getAgent(root).places(root.path, root.host);
  return patterns.globs.map((glob) => (glob.startsWith("~") ? join(root.host.home, stripHomePrefix(glob)) : glob));
}

export function listRootSources(root: Root, disk: TrackedFs): Source[] {
  const agent = getAgent(root);
  if (root.successor !== undefined) return [];
  if (!root.patterns) return agent.sources(root.path, disk, root.host);
  const { globs, covered } = root.patterns;
  const files = globs.flatMap((glob) => globFiles(root.host.home, stripHomePrefix(glob), disk));
  const listFileSources = (path: string): Source[] => {
    const file = disk.file(path);
    return file ? (agent.sourcesInFile?.(path, disk) ?? [{ key: path, path, ...file }]) : [];
  };
  const real = new Map(files.map((path) => [getRealPath(path), path]));
  // Listing the agent's own folders again is expensive, and needed only if a pattern matches inside one.
  const reached = covered.filter((folder) => [...real.keys()].some((path) => path.startsWith(getRealPath(folder))));
  const listed = reached.flatMap((folder) => agent.sources(folder, disk, root.host));
  const taken = new Set(listed.flatMap(({ path, others = [] }) => [path, ...others].map(getRealPath)));
  return [...real.values()].flatMap(listFileSources).filter(({ path }) => !taken.has(getRealPath(path)));
}
