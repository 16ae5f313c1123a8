import { readFileSync, type Stats, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { type Context, getVaultFolder } from "../config/context.ts";
import { findPathBelow, identifyFolder, isInFolder, isSameFolder } from "../config/same-folder.ts";
import { getOrCreate } from "../model/memoize.ts";
import { getBaseName, isForeignPath, toAbsolutePath } from "../model/paths.ts";
import { readFolderMoves } from "../vault/moves.ts";

/** The current state of a session's folder. */
export type Folder = Readonly<{
  /** The folder, or where the user said that it went. */
  path: string;
  exists: boolean;
  /** The main checkout of its git repository, which all worktrees share. */
  repository: string | null;
  /** The top folder of the checkout or worktree that it is in. */
  checkout: string | null;
  /** The repository, else the folder itself. */
  project: string;
  /** Compare projects by this. */
  projectKey: string;
  projectName: string;
  branch: string | null;
}>;

type Checkout = Readonly<{ top: string; repository: string; branch: string | null }>;

export function tryStat(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** A path of another system, or a relative one, would be looked up below the current folder. */
function statLocal(path: string): Stats | undefined {
  return isAbsolute(path) && !isForeignPath(path, process.platform) ? tryStat(path) : undefined;
}

function readFirstLine(path: string): string {
  try {
    return tryStat(path)?.isFile() ? (readFileSync(path, "utf8").split("\n")[0] ?? "").trim() : "";
  } catch {
    return "";
  }
}

/** Reads git's own files: starting git for each of hundreds of folders would take seconds. */
function readCheckout(folder: string): Checkout | null {
  const marker = join(folder, ".git");
  const stats = tryStat(marker);
  if (!stats) return null;
  const gitFolder = stats.isDirectory() ? marker : resolve(folder, readFirstLine(marker).replace(/^gitdir: /, ""));
  const branch = /^ref: refs\/heads\/(?!\.invalid$)(.+)/.exec(readFirstLine(join(gitFolder, "HEAD")))?.[1] ?? null;
  const shared = readFirstLine(join(gitFolder, "commondir"));
  if (shared === "") return { top: folder, repository: folder, branch };
  const common = resolve(gitFolder, shared);
  return { top: folder, repository: basename(common).startsWith(".") ? dirname(common) : common, branch };
}

/** Looks up each folder once. Create a new instance to see changes. */
export class Projects {
  readonly #home: string;
  readonly #moves: ReadonlyMap<string, string>;
  readonly #folders = new Map<string, Folder>();
  readonly #checkouts = new Map<string, Checkout | null>();
  /** One spelling for each project, so that it is counted and named once. */
  readonly #spellings = new Map<string, string>();

  constructor(home: string, moves: ReadonlyMap<string, string> = new Map()) {
    this.#home = home;
    this.#moves = moves;
  }

  getFolder(recorded: string): Folder {
    return getOrCreate(this.#folders, recorded, () => this.#readFolder(this.followMoves(recorded)));
  }

  #readFolder(path: string): Folder {
    const { real } = identifyFolder(path);
    const exists = statLocal(path)?.isDirectory() ?? false;
    // A link inside a repository can lead out of it.
    const checkout =
      real === null ? null : (this.#findCheckout(real) ?? (isAbsolute(path) ? this.#findCheckout(path) : null));
    const top = checkout?.repository ?? path;
    const { key: projectKey, real: realTop } = identifyFolder(top);
    const project = getOrCreate(this.#spellings, projectKey, () => (checkout || exists ? realTop : null) ?? top);
    const repository = checkout ? project : null;
    const branch = exists ? (checkout?.branch ?? null) : null;
    return {
      path,
      exists,
      repository,
      checkout: checkout?.top ?? null,
      project,
      projectKey,
      projectName: getBaseName(project),
      branch,
    };
  }

  /** Tests for the folders that `--here` covers from `start`: its repository, or else all that lies below it. */
  createHereTest(start: string): (folder: string) => boolean {
    const { project, projectKey, repository } = this.getFolder(start);
    return (folder) => (repository ? this.getFolder(folder).projectKey === projectKey : isInFolder(folder, project));
  }

  /** A move applies only while the old place is gone. */
  followMoves(recorded: string): string {
    let path = recorded;
    for (let hops = 0; hops < this.#moves.size && !statLocal(path); hops++) {
      const [nearest] = [...this.#moves]
        .flatMap(([from, to]) => {
          const rest = findPathBelow(path, from);
          return rest === undefined ? [] : { to, rest };
        })
        .sort((a, b) => a.rest.length - b.rest.length);
      if (!nearest) break;
      path = nearest.rest === "" ? nearest.to : toAbsolutePath(nearest.rest, nearest.to);
    }
    return path;
  }

  #findCheckout(folder: string): Checkout | null {
    return getOrCreate(this.#checkouts, folder, () => {
      const parent = dirname(folder);
      // A repository of dotfiles at the home folder does not make one project of everything below it.
      return (
        readCheckout(folder) ??
        (parent === folder || isSameFolder(parent, this.#home) ? null : this.#findCheckout(parent))
      );
    });
  }
}

/** Applies the folder moves that are recorded in the vault. */
export function loadProjects(context: Context): Projects {
  const { home } = context.host;
  return new Projects(home, readFolderMoves(getVaultFolder(context), home));
}
