import { parse, sep } from "node:path";
import picomatch from "picomatch/posix.js";
import type { TrackedFs } from "./tracked-fs.ts";

/** The depth limit of `**`. It also stops symlink loops. */
const MAX_DEPTH = 8;
const WILD = /[*?[{]/;

function matchSegments(folder: string, [part, ...rest]: readonly string[], disk: TrackedFs, depth: number): string[] {
  if (part === undefined) return [];
  if (!WILD.test(part)) {
    const path = folder + sep + part;
    return rest.length > 0 ? matchSegments(path, rest, disk, depth) : disk.isFile(path) ? [path] : [];
  }
  const items = disk.list(folder || sep).map((item) => ({ ...item, path: folder + sep + item.name }));
  if (part === "**") {
    const below = items.filter(({ isFolder, name }) => isFolder && depth < MAX_DEPTH && name !== ".git");
    const here = matchSegments(folder, rest.length > 0 ? rest : ["*"], disk, depth);
    return [...here, ...below.flatMap(({ path }) => matchSegments(path, [part, ...rest], disk, depth + 1))];
  }
  const fits = picomatch(part, { dot: true });
  const named = items.filter(({ name, isFolder }) => isFolder === rest.length > 0 && (name === part || fits(name)));
  return named.flatMap(({ path }) => (rest.length > 0 ? matchSegments(path, rest, disk, depth) : path));
}

/** Lists the files that match a glob below a folder, whose path is literal. An absolute glob ignores the folder. */
export function globFiles(folder: string, pattern: string, disk: TrackedFs): string[] {
  const { root } = parse(pattern);
  const parts = pattern.slice(root.length).split(sep === "/" ? "/" : /[/\\]/);
  const start = (root || folder).replace(/[/\\]$/, "");
  return [...new Set(matchSegments(start, parts.filter(Boolean), disk, 0))].sort();
}
