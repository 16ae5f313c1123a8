import { existsSync, type FSWatcher, watch } from "node:fs";
import type { Root } from "../agents/roots.ts";
import type { Disk } from "../agents/shared/disk.ts";

/** The system's allowance of watches is shared with editors and build tools. */
const MAX_WATCHED = 2000;
/** For what no watch reports: a network disk, a root that does not exist yet, a process that was killed. */
const LOOK_AGAIN_MS = 60_000;
const LOOK_AGAIN_UNWATCHED_MS = 10_000;
const SETTLE_MS = 50;

export function foldersToWatch(roots: readonly Root[], disks: readonly Disk[]): string[] {
  const folders = new Set([
    ...roots.map((root) => root.path).filter(existsSync),
    ...disks.flatMap((disk) => disk.folders),
  ]);
  return [...folders];
}

/** Tells when something may have changed in some folders, and costs nothing while nothing does. */
export class Changes {
  readonly #watchers = new Map<string, FSWatcher>();
  #complete = true;
  #seen = false;
  #wake: (() => void) | null = null;
  readonly #polls: boolean;

  /** `polls`: look again now and then unasked. A caller that can tell when somebody is watching pokes instead. */
  constructor({ polls } = { polls: true }) {
    this.#polls = polls;
  }

  /** There has been a change since the last `next`. */
  get pending(): boolean {
    return this.#seen;
  }

  /** Says that there was a change. */
  readonly poke = (): void => {
    this.#seen = true;
    this.#wake?.();
  };

  /** Our own reading of a database can touch its shared memory. */
  readonly #onEvent = (_: string, name: string | null): void => {
    if (!name?.endsWith("-shm")) this.poke();
  };

  watch(folders: readonly string[]): void {
    // Short paths lie higher up, where new sessions appear.
    const wanted = new Set(folders.toSorted((a, b) => a.length - b.length).slice(0, MAX_WATCHED));
    this.#complete = wanted.size === folders.length;
    for (const folder of this.#watchers.keys()) if (!wanted.has(folder)) this.#drop(folder);
    for (const folder of wanted) {
      if (this.#watchers.has(folder)) continue;
      try {
        this.#watchers.set(
          folder,
          watch(folder, this.#onEvent).on("error", () => this.#drop(folder)),
        );
        // Whatever was written between listing the folder and now went unreported.
        this.#seen = true;
      } catch {
        this.#complete = false;
      }
    }
  }

  #drop(folder: string): void {
    this.#watchers.get(folder)?.close();
    this.#watchers.delete(folder);
  }

  /** Waits for a change, but at least `restMs`, so that a busy agent cannot keep us busy too. */
  async next(restMs: number): Promise<void> {
    const start = performance.now();
    if (!this.#seen) {
      await new Promise<void>((resolve) => {
        const watched = this.#complete && this.#watchers.size > 0;
        const wait = watched ? LOOK_AGAIN_MS : LOOK_AGAIN_UNWATCHED_MS;
        const timer = this.#polls || !watched ? setTimeout(resolve, wait) : undefined;
        this.#wake = () => {
          clearTimeout(timer);
          resolve();
        };
      });
    }
    await new Promise((resolve) => setTimeout(resolve, Math.max(SETTLE_MS, start + restMs - performance.now())));
    this.#seen = false;
  }

  close(): void {
    this.watch([]);
  }
}
