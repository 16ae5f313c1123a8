/** Watches for changes while the sync worker is stopped, so that an idle browser does not pay for that process's memory. */
import { setImmediate as turn } from "node:timers/promises";
import { liveSessions } from "../agents/live.ts";
import { areUnchanged } from "../agents/shared/stat-snapshot.ts";
import { Disk } from "../agents/shared/tracked-fs.ts";
import { Changes } from "./folder-watcher.ts";
import type { Handover } from "./watch-state.ts";

export class Vigil {
  readonly #changes = new Changes({ polls: false });
  #over = false;

  /** `onChange` is called once, for the first change or when in doubt. */
  constructor(state: Handover, onChange: () => void) {
    const end = () => {
      if (!this.#over) onChange();
      this.close();
    };
    this.#untilChanged(state).then(end, end);
  }

  /** Checks now for changes that no watch reports. */
  look(): void {
    this.#changes.poke();
  }

  close(): void {
    this.#over = true;
    this.#changes.close();
    this.look();
  }

  async #untilChanged({ roots, watched, sighted, live }: Handover): Promise<void> {
    this.#changes.watch(watched);
    while (!this.#over) {
      const start = performance.now();
      for (const steps of sighted.map(areUnchanged)) {
        let step = steps.next();
        for (; !step.done; step = steps.next()) await turn();
        if (!step.value) return;
      }
      const disk = new Disk();
      if (this.#over || JSON.stringify([...liveSessions(roots, disk)]) !== live) return;
      // An agent creates the folder that lists its open sessions before it writes there.
      this.#changes.watch({ ...watched, folders: [...new Set([...watched.folders, ...disk.folders])] });
      await this.#changes.next(5 * (performance.now() - start));
    }
  }
}
