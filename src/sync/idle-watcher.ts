/** Watches for changes while the sync worker is stopped, so that an idle browser does not pay for that process's memory. */
import { setImmediate as turn } from "node:timers/promises";
import { listLiveSessions } from "../agents/live.ts";
import { isSnapshotCurrent } from "../agents/shared/stat-snapshot.ts";
import { TrackedFs } from "../agents/shared/tracked-fs.ts";
import { FolderWatcher } from "./folder-watcher.ts";
import { serializeRecords, type WatchState } from "./watch-state.ts";

export class IdleWatcher {
  readonly #changes = new FolderWatcher({ polls: false });
  #over = false;

  /** `onChange` is called once, for the first change or when in doubt. */
  constructor(state: WatchState, onChange: () => void) {
    const end = () => {
      if (!this.#over) onChange();
      this.close();
    };
    this.#waitForChange(state).then(end, end);
  }

  /** Checks now for changes that no watch reports. */
  rescan(): void {
    this.#changes.markChanged();
  }

  close(): void {
    this.#over = true;
    this.#changes.close();
    this.rescan();
  }

  async #waitForChange({ roots, watched, snapshots, live }: WatchState): Promise<void> {
    this.#changes.watch(watched);
    while (!this.#over) {
      const start = performance.now();
      for (const steps of snapshots.map(isSnapshotCurrent)) {
        let step = steps.next();
        for (; !step.done; step = steps.next()) await turn();
        if (!step.value) return;
      }
      const disk = new TrackedFs();
      if (this.#over || serializeRecords(listLiveSessions(roots, { disk, terminals: false })) !== live) return;
      // An agent creates the folder that lists its open sessions before it writes there.
      this.#changes.watch({ ...watched, folders: [...new Set([...watched.folders, ...disk.folders])] });
      await this.#changes.waitForChange(5 * (performance.now() - start));
    }
  }
}
