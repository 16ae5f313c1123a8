/** All folder comparisons are here, and each uses `identifyFolder`. */

import { posix, win32 } from "node:path";
import type { Groups, ScopeRules } from "../model/lesson.ts";
import { isWindowsPath, isWithinPattern, normalizeWindowsPath } from "../model/paths.ts";
import { FolderIdentities, type FolderIdentity, LOCAL_FILES } from "./folder-identity.ts";

let identities = new FolderIdentities(LOCAL_FILES);

/** A long-running process must call this, since folders and links change. */
export function clearFolderCache(): void {
  identities = new FolderIdentities(LOCAL_FILES);
}

export function identifyFolder(path: string): FolderIdentity {
  return identities.identify(path);
}

export function isSameFolder(a: string, b: string): boolean {
  return a === b || identifyFolder(a).key === identifyFolder(b).key;
}

function hasKey(path: string, test: (key: string) => boolean): boolean {
  const { key, aliases } = identifyFolder(path);
  return path !== "" && (test(key) || aliases.some(test));
}

/** Whether `path` is `folder` or is inside it. A symbolic link counts both at its own path and at its target. */
export function isInFolder(path: string, folder: string): boolean {
  const top = identifyFolder(folder).key;
  const isBelow = (key: string) => key.startsWith(top) && (top === "/" || (key[top.length] ?? "/") === "/");
  return top !== "" && hasKey(path, isBelow);
}

/** As `isInFolder`, where `*` stands for any part of one name and `**` for any number of folders. */
export function isInFolderPattern(path: string, pattern: string): boolean {
  if (!pattern.includes("*")) return isInFolder(path, pattern);
  const wanted = identifyFolder(pattern).key;
  // The names after a wildcard belong to no file system, so the folder's own decides whether case matters.
  const ignoresCase = isSameFolder(`${path}/A`, `${path}/a`);
  const normalizeCase = (key: string) => (ignoresCase ? key.toLowerCase() : key);
  return hasKey(path, (key) => isWithinPattern(normalizeCase(key), normalizeCase(wanted)));
}

function walkUpTo(folder: string, path: string): string[] | undefined {
  const { dirname, basename } = isWindowsPath(path) ? win32 : posix;
  const names: string[] = [];
  for (let at = isWindowsPath(path) ? normalizeWindowsPath(path) : path; !isSameFolder(at, folder); at = dirname(at)) {
    if (dirname(at) === at) return undefined;
    names.unshift(basename(at));
  }
  return names;
}

/** The path from `folder` down to `path`, with slashes. It is empty for the folder itself, and undefined outside it. */
export function findPathBelow(path: string, folder: string): string | undefined {
  if (!isInFolder(path, folder)) return undefined;
  return (walkUpTo(folder, path) ?? walkUpTo(folder, identifyFolder(path).real ?? path))?.join("/");
}

/** `follow` returns a folder's current path, since a lesson stores the path from when it was created. */
export function createScopeRules(groups: Groups, follow = (path: string) => path): ScopeRules {
  return {
    groups,
    isSameFolder: (a, b) => isSameFolder(follow(a), follow(b)),
    isInFolder: (path, folder) => isInFolder(follow(path), follow(folder)),
    isInFolderPattern,
  };
}
