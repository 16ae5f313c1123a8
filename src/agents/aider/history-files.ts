/**
 * Aider keeps no list of its history files, so they are either configured by the user or found in the current
 * repository.
 */
import { spawnSync } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join, relative, sep } from "node:path";
import { expandPath, type Host } from "../../config/host.ts";
import type { TrackedFs } from "../shared/tracked-fs.ts";

export const HISTORY = ".aider.chat.history.md";
const DEPTH = 5;
const SKIPPED = new Set([".git", "node_modules", ".venv", "__pycache__", ".cache"]);
const GIT_TIMEOUT_MS = 2000;

function findRepository(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? undefined : findRepository(dirname(folder));
}

/**
 * Also returns false if git fails. The repository's config is untrusted, and it can make `ls-files` run a program in
 * two ways: through the file monitor, and by fetching an object that a partial clone lacks.
 */
function isUntracked(repository: string, name: string, { env, home }: Host): boolean {
  const folders = (env.PATH ?? env.Path ?? "").split(delimiter).filter(isAbsolute);
  if (folders.length === 0) return false;
  const options = ["-C", repository, "--work-tree=.", "-c", "core.fsmonitor="];
  const { status, stdout } = spawnSync("git", [...options, "ls-files", "--", `:(icase,literal)${name}`], {
    // Windows looks for a program in the working folder first.
    cwd: dirname(process.execPath),
    env: { PATH: folders.join(delimiter), HOME: home, GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "none" },
    stdio: ["ignore", "pipe", "ignore"],
    timeout: GIT_TIMEOUT_MS,
    windowsHide: true,
  });
  return status === 0 && stdout.length === 0;
}

/** A relative name resolves to a different file in each repository, so it does not make any of them trusted. */
export const isFixed = (name: string) => isAbsolute(name) || name.startsWith("~");

export function listAiderRoots(host: Host): string[] {
  const moved = host.env.AIDER_CHAT_HISTORY_FILE ?? "";
  const named = [...(host.env.AH_AIDER_PATHS ?? "").split(delimiter), isFixed(moved) ? moved : ""];
  const repository = findRepository(host.cwd);
  const here = (repository ? [join(repository, HISTORY)] : []).concat(
    moved && !isFixed(moved) ? join(host.cwd, moved) : [],
  );
  return [
    ...named.flatMap((path) => (path.trim() ? expandPath(path.trim(), host) : [])),
    ...here.filter(
      (file) => repository && existsSync(file) && isUntracked(repository, relative(repository, file), host),
    ),
  ];
}

export function coversRoot(root: string, other: string): boolean {
  const steps = relative(root, other).split(sep);
  if (steps[0] === ".." || isAbsolute(steps[0] ?? "") || steps.some((step) => SKIPPED.has(step))) return false;
  return steps.at(-1) === HISTORY ? steps.length <= DEPTH + 1 : steps.length <= DEPTH && existsSync(join(other, sep));
}

function search(folder: string, depth: number, disk: TrackedFs): string[] {
  return disk.list(folder).flatMap(({ name, path, isFolder }) => {
    if (!isFolder) return name === HISTORY && disk.isFile(path) ? path : [];
    return depth > 0 && !SKIPPED.has(name) ? search(path, depth - 1, disk) : [];
  });
}

/**
 * A root is a history file or a folder to search. A file reached through symlinks is returned once, preferably by its
 * real path.
 */
export function findHistoryFiles(root: string, disk: TrackedFs): string[] {
  if (disk.isFile(root)) return [root];
  const found = new Map<string, string>();
  for (const path of search(root, DEPTH, disk)) {
    const real = realpathSync.native(path);
    if (!found.has(real) || path === real) found.set(real, path);
  }
  return [...found.values()];
}
