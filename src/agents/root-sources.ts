import { join } from "node:path";
import { realPath } from "../config/real-path.ts";
import type { Source } from "./agent.ts";
import { agentOf, type Root } from "./roots.ts";
import { globFiles } from "./shared/glob.ts";
import type { Disk } from "./shared/tracked-fs.ts";

const belowHome = (glob: string) => glob.replace(/^~[/\\]/, "");

/** Lists the folders or patterns in which a root's sessions are found. */
export function placesOf(root: Root): string[] {
  const { patterns } = root;
  if (root.successor !== undefined) return [];
  if (!patterns) return agentOf(root).places(root.path, root.host);
  return patterns.globs.map((glob) => (glob.startsWith("~") ? join(root.host.home, belowHome(glob)) : glob));
}

export function sourcesOf(root: Root, disk: Disk): Source[] {
  const agent = agentOf(root);
  if (root.successor !== undefined) return [];
  if (!root.patterns) return agent.sources(root.path, disk, root.host);
  const { globs, covered } = root.patterns;
  const files = globs.flatMap((glob) => globFiles(root.host.home, belowHome(glob), disk));
  const ofFile = (path: string): Source[] => {
    const file = disk.file(path);
    return file ? (agent.sourcesInFile?.(path, disk) ?? [{ key: path, path, ...file }]) : [];
  };
  const real = new Map(files.map((path) => [realPath(path), path]));
  // Listing the agent's own folders again is expensive, and needed only if a pattern matches inside one.
  const reached = covered.filter((folder) => [...real.keys()].some((path) => path.startsWith(realPath(folder))));
  const listed = reached.flatMap((folder) => agent.sources(folder, disk, root.host));
  const taken = new Set(listed.flatMap(({ path, others = [] }) => [path, ...others].map(realPath)));
  return [...real.values()].flatMap(ofFile).filter(({ path }) => !taken.has(realPath(path)));
}
