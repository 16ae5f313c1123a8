/** The paths that a listing examined, each with a hash of its stats. The listing is valid while none has changed. */
import { type Stats, statSync } from "node:fs";
import type { Resumable } from "../../model/resumable.ts";
import { getErrorCode } from "../../model/user-error.ts";

/** Two changes this close may get the same timestamp, since some file systems count in steps of one or two seconds. */
const CLOCK_STEP_MS = 2000;
/** The number of most recently changed paths that are checked first. */
const LATEST = 100;
export const NO_THROW = { throwIfNoEntry: false };

/** The null-terminated paths and their hashes. Recently changed paths come first, as the likeliest to change again. */
export type SavedStatSnapshot = Readonly<{ paths: string; stamps: ArrayLike<number> }>;

const mixHash = (hash: number, part: number) => Math.imul(hash ^ (hash >>> 15) ^ part, 0x2c1b3c6d);

function hashStats(stats: Stats | undefined): number {
  if (!stats) return 0;
  const { ctimeMs, size, ino } = stats;
  return mixHash(mixHash(mixHash(mixHash(1, ctimeMs), (ctimeMs % 1) * 1e6), size), ino) || 1;
}

function hashPathStats(path: string): number {
  try {
    return hashStats(statSync(path, NO_THROW));
  } catch (error) {
    return getErrorCode(error) === "ENOTDIR" ? 0 : Number.NaN;
  }
}

export class StatSnapshot {
  readonly #paths: string[] = [];
  readonly #stamps: number[] = [];
  readonly #changeTimes: number[] = [];
  readonly #folderDevices = new Set<number>();
  readonly #fileIndexes: number[] = [];
  #firstTimes: Map<string, number> | undefined;

  add(path: string, stats: Stats | undefined): void {
    if (stats?.isFile()) this.#fileIndexes.push(this.#paths.length);
    this.#paths.push(path);
    this.#stamps.push(hashStats(stats));
    this.#changeTimes.push(stats?.ctimeMs ?? 0);
    if (stats?.isDirectory()) this.#folderDevices.add(stats.dev);
    this.#firstTimes = undefined;
  }

  get count(): number {
    return this.#paths.length;
  }

  listFiles(): Readonly<{ path: string; changedAt: number }>[] {
    return this.#fileIndexes.map((i) => ({ path: this.#paths[i] ?? "", changedAt: this.#changeTimes[i] ?? 0 }));
  }

  /** Returns the change time from the first time that the path was added. */
  getChangeTime(path: string): number | undefined {
    this.#firstTimes ??= new Map(this.#paths.map((each, i) => [each, this.#changeTimes[i] ?? 0] as const).reverse());
    return this.#firstTimes.get(path) || undefined;
  }

  /**
   * Whether any later change is certain to alter a hash, for a listing that began at `seenAt`. A folder's time must
   * change when an entry is added or removed. Some mounted and removable disks do not guarantee that, so only `device`
   * is trusted.
   */
  isReliable(seenAt: number, device: number): boolean {
    const settled = this.#changeTimes.every((time) => time < seenAt - CLOCK_STEP_MS);
    return settled && [...this.#folderDevices].every((each) => each === device);
  }

  get saved(): SavedStatSnapshot {
    const times = this.#changeTimes;
    const lately = Float64Array.from(times).sort().at(-LATEST) ?? 0;
    const places = [...times.keys()];
    // The other paths stay grouped by folder, which the system resolves faster.
    const order = [true, false].flatMap((isLate) => places.filter((i) => (times[i] ?? 0) >= lately === isLate));
    return {
      paths: order.map((i) => `${this.#paths[i]}\0`).join(""),
      stamps: order.map((i) => this.#stamps[i] ?? 0),
    };
  }
}

/** Whether every path is unchanged. It yields after every few hundred paths. */
export function* isSnapshotCurrent({ paths, stamps }: SavedStatSnapshot): Resumable<boolean> {
  for (let i = 0, start = 0; i < stamps.length; i++) {
    const end = paths.indexOf("\0", start);
    if (hashPathStats(paths.slice(start, end)) !== stamps[i]) return false;
    start = end + 1;
    if (i % 512 === 511) yield;
  }
  return true;
}
