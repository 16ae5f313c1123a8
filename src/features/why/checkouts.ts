/** Converts the paths that sessions recorded into paths relative to the repository. */

import { posix, win32 } from "node:path";
import { findPathBelow, identifyFolder, isInFolder } from "../../config/same-folder.ts";
import { getBaseName, isWindowsPath, toAbsolutePath } from "../../model/paths.ts";
import type { Session } from "../../model/session.ts";
import type { History } from "../../search/history.ts";

/** `sure` is false if the session's folder is gone and only its name suggests a worktree of the repository. */
export type RepositoryPath = Readonly<{ path: string; sure: boolean }>;

export class Checkouts {
  readonly #history: History;
  /** Longest first, since a worktree may lie inside another. */
  readonly #tops: readonly string[];

  constructor(history: History, tops: readonly string[]) {
    this.#history = history;
    this.#tops = tops.map((top) => identifyFolder(top).real ?? top).sort((a, b) => b.length - a.length);
  }

  /** Where a recorded folder is now. */
  #resolveFolder(folder: string): string {
    const { path } = this.#history.getFolder(folder);
    return identifyFolder(path).real ?? path;
  }

  #findTop(place: string): string | undefined {
    return this.#tops.find((top) => isInFolder(place, top));
  }

  hasSession({ cwd, otherFolders }: Session): boolean {
    return [cwd, ...otherFolders].some((folder) => folder !== null && this.#findTop(this.#resolveFolder(folder)));
  }

  toRepositoryPaths(recorded: string, { cwd, otherFolders }: Session): RepositoryPath[] {
    const path = toAbsolutePath(recorded, cwd ?? undefined);
    const { dirname } = isWindowsPath(path) ? win32 : posix;
    const parent = this.#resolveFolder(dirname(path));
    const top = this.#findTop(parent);
    // The file name is not resolved, since git tracks a link and not its target.
    const sure = top === undefined ? [] : [posix.join(findPathBelow(parent, top) ?? "", getBaseName(path))];
    const toPrefix = (name: string) => `${name}-`.replace(/[._]/g, "-");
    const projects = this.#tops.map((each) => toPrefix(this.#history.getFolder(each).projectName));
    const wasWorktree = (folder: string | null): folder is string =>
      folder !== null &&
      !this.#history.getFolder(folder).exists &&
      folder.split(/[/\\]/).some((part) => projects.some((prefix) => toPrefix(part).startsWith(prefix)));
    const doubtful = [cwd, ...otherFolders].filter(wasWorktree).flatMap((folder) => findPathBelow(path, folder) ?? []);
    return [
      ...sure.map((name) => ({ path: name, sure: true })),
      ...doubtful.map((name) => ({ path: name, sure: false })),
    ];
  }
}
