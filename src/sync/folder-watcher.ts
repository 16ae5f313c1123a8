import { type FSWatcher, watch } from "node:fs";
import type { WatchList } from "./watch-list.ts";

/** The system's limit on watches is shared with editors and build tools. */
const MAX_WATCHED = 2000;
/** Polling finds what no watch reports: changes on a network disk, a new root, or a killed process. */
const POLL_MS = 60_000;
const LOOK_AGAIN_UNWATCHED_MS = 10_000;
const SETTLE_MS = 50;

/** Reports that some folders or files may have changed, and uses no processor time while nothing changes. */
export class FolderWatcher {
  readonly #watchers = new Map<string, FSWatcher>();
  #complete = true;
  #seen = false;
  #wake: (() => void) | null = null;
  readonly #polls: boolean;

  /** `polls` adds a periodic rescan. A caller that knows when the user is active calls `markChanged` instead. */
  constructor({ polls } = { polls: true }) {
    this.#polls = polls;
  }

  /** Whether anything has changed since the last wait. */
  get pending(): boolean {
    return this.#seen;
  }

  /** Reports a change that no watch has seen. */
  readonly markChanged = (): void => {
    this.#seen = true;
    this.#wake?.();
  };

  watch({ folders, files }: WatchList): void {
    // Shorter paths come first, because new sessions appear in the upper folders.
    const chosen = folders.toSorted((a, b) => a.length - b.length).slice(0, MAX_WATCHED);
    const wanted = new Set([...chosen, ...files]);
    this.#complete = chosen.length === folders.length;
    for (const path of this.#watchers.keys()) if (!wanted.has(path)) this.#drop(path);
    for (const path of wanted) if (!this.#watchers.has(path)) this.#add(path, files.includes(path));
  }

  #add(path: string, isFile: boolean): void {
    const onEvent = (type: string, name: string | null) => {
      // A watch stays with a file that is replaced, so the next round must watch the new one.
      if (isFile && type === "rename") this.#drop(path);
      // Our own reading of a database can touch its shared memory.
      if (!name?.endsWith("-shm")) this.markChanged();
    };
    try {
      const watcher = watch(path, onEvent).on("error", () => this.#drop(path));
      this.#watchers.set(path, watcher);
      // Whatever was written between listing the path and now went unreported.
      this.#seen = true;
    } catch {
      this.#complete = false;
    }
  }

  #drop(path: string): void {
    this.#watchers.get(path)?.close();
    this.#watchers.delete(path);
    // On macOS all folders share one stream of events. Closing a watch restarts it, which can lose the others' events.
    this.#seen = true;
  }

  /** Waits for a change, and for at least `minimumMs`, so that a busy agent cannot keep this process busy too. */
  async waitForChange(minimumMs: number): Promise<void> {
    const start = performance.now();
    if (!this.#seen) {
      await new Promise<void>((resolve) => {
        const watched = this.#complete && this.#watchers.size > 0;
        const wait = watched ? POLL_MS : LOOK_AGAIN_UNWATCHED_MS;
        const timer = this.#polls || !watched ? setTimeout(resolve, wait) : undefined;
        this.#wake = () => {
          clearTimeout(timer);
          resolve();
        };
      });
    }
    await new Promise((resolve) => setTimeout(resolve, Math.max(SETTLE_MS, start + minimumMs - performance.now())));
    this.#seen = false;
  }

  close(): void {
    this.watch({ folders: [], files: [] });
  }
}
