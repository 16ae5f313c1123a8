import { readFileSync, type Stats, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { isWithin, lastName } from "../model/paths.ts";

/** What is at a session's folder now. */
export type Folder = Readonly<{
  /** The folder, or where the user said that it went. */
  path: string;
  exists: boolean;
  /** The main checkout of its git repository, which all worktrees share. */
  repository: string | null;
  /** The repository, else the folder itself. */
  project: string;
  projectName: string;
  branch: string | null;
}>;

type Checkout = Readonly<{ repository: string; branch: string | null }>;

function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

function firstLine(path: string): string {
  try {
    return statOf(path)?.isFile() ? (readFileSync(path, "utf8").split("\n")[0] ?? "").trim() : "";
  } catch {
    return "";
  }
}

/** Reads git's own files: starting git for each of hundreds of folders would take seconds. */
function checkoutAt(folder: string): Checkout | null {
  const marker = join(folder, ".git");
  const stats = statOf(marker);
  if (!stats) return null;
  const gitFolder = stats.isDirectory() ? marker : resolve(folder, firstLine(marker).replace(/^gitdir: /, ""));
  const branch = /^ref: refs\/heads\/(?!\.invalid$)(.+)/.exec(firstLine(join(gitFolder, "HEAD")))?.[1] ?? null;
  const shared = firstLine(join(gitFolder, "commondir"));
  if (shared === "") return { repository: folder, branch };
  const common = resolve(gitFolder, shared);
  return { repository: basename(common).startsWith(".") ? dirname(common) : common, branch };
}

/** Looks each folder up once. Make a new one to look again. */
export class Projects {
  readonly #home: string;
  readonly #moves: ReadonlyMap<string, string>;
  readonly #folders = new Map<string, Folder>();
  readonly #checkouts = new Map<string, Checkout | null>();

  constructor(home: string, moves: ReadonlyMap<string, string> = new Map()) {
    this.#home = home;
    this.#moves = moves;
  }

  folder(recorded: string): Folder {
    let folder = this.#folders.get(recorded);
    if (!folder) {
      const path = this.#followMoves(recorded);
      const exists = isAbsolute(path) && (statOf(path)?.isDirectory() ?? false);
      const checkout = isAbsolute(path) ? this.#checkout(path) : null;
      const project = checkout?.repository ?? path;
      const branch = exists ? (checkout?.branch ?? null) : null;
      folder = {
        path,
        exists,
        repository: checkout?.repository ?? null,
        project,
        projectName: lastName(project),
        branch,
      };
      this.#folders.set(recorded, folder);
    }
    return folder;
  }

  /** A move applies only while the old place is gone. */
  #followMoves(recorded: string): string {
    let path = recorded;
    for (let hops = 0; hops < this.#moves.size && !statOf(path); hops++) {
      const [from] = [...this.#moves.keys()].filter((old) => isWithin(path, old)).sort((a, b) => b.length - a.length);
      if (from === undefined) break;
      path = this.#moves.get(from) + path.slice(from.length);
    }
    return path;
  }

  #checkout(folder: string): Checkout | null {
    let checkout = this.#checkouts.get(folder);
    if (checkout === undefined) {
      const parent = dirname(folder);
      // A repository of dotfiles at the home folder does not make one project of everything below it.
      checkout = checkoutAt(folder) ?? (parent === folder || parent === this.#home ? null : this.#checkout(parent));
      this.#checkouts.set(folder, checkout);
    }
    return checkout;
  }
}
