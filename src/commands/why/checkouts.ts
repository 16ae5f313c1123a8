/** Turns the paths that sessions recorded into a repository's own. */

import { dirname, join, relative, resolve, sep } from "node:path";
import { resolved } from "../../config/real-path.ts";
import { isWithin, lastName } from "../../model/paths.ts";
import type { Session } from "../../model/session.ts";
import type { History } from "../../search/history.ts";

/** `sure` is false where the session's folder is gone, and only looks like a worktree of the repository. */
export type Name = Readonly<{ path: string; sure: boolean }>;

export const nameBelow = (top: string, path: string): string => relative(top, path).replaceAll(sep, "/");

export class Checkouts {
  readonly #history: History;
  /** Longest first, since a worktree may lie inside another. */
  readonly #tops: readonly string[];
  readonly #places = new Map<string, string>();

  constructor(history: History, tops: readonly string[]) {
    this.#history = history;
    this.#tops = tops.map(resolved).sort((a, b) => b.length - a.length);
  }

  /** Where a recorded folder is now. */
  #place(folder: string): string {
    const place = this.#places.get(folder) ?? resolved(this.#history.folder(folder).path);
    this.#places.set(folder, place);
    return place;
  }

  #topOf(place: string): string | undefined {
    return this.#tops.find((top) => isWithin(place, top));
  }

  holds({ cwd, otherFolders }: Session): boolean {
    return [cwd, ...otherFolders].some((folder) => folder !== null && this.#topOf(this.#place(folder)));
  }

  namesOf(recorded: string, { cwd, otherFolders }: Session): Name[] {
    if (cwd === null && resolve(recorded) !== recorded) return [];
    const path = resolve(cwd ?? "", recorded);
    const place = join(this.#place(dirname(path)), lastName(path));
    const top = this.#topOf(place);
    const projects = this.#tops.map((each) => this.#history.folder(each).projectName);
    const wasWorktree = (folder: string | null): folder is string =>
      folder !== null &&
      isWithin(path, folder) &&
      !this.#history.folder(folder).exists &&
      folder
        .split(/[/\\]/)
        .some((part) =>
          projects.some((name) => `${part}-`.replace(/[._]/g, "-").startsWith(`${name}-`.replace(/[._]/g, "-"))),
        );
    const doubtful = [cwd, ...otherFolders].filter(wasWorktree).map((folder) => nameBelow(folder, path));
    return [
      ...(top ? [{ path: nameBelow(top, place), sure: true }] : []),
      ...doubtful.map((name) => ({ path: name, sure: false })),
    ];
  }
}
