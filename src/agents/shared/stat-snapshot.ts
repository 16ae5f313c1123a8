/** The files and folders that a listing looked at, each with a stamp of its state. While none has changed, neither has the listing. */
import { type Stats, statSync } from "node:fs";
import type { Steps } from "../../model/resumable.ts";
import { errorCode } from "../../model/user-error.ts";

/** A change that follows another this closely may leave the same time: some file systems count whole seconds, or two. */
const CLOCK_STEP_MS = 2000;
/** How many paths count as having changed last. */
const LATEST = 100;
export const NO_THROW = { throwIfNoEntry: false };

/** The paths, each ended by a null character, and their stamps. What changed last comes first, as the likeliest to change again. */
export type Sighted = Readonly<{ paths: string; stamps: ArrayLike<number> }>;

const mixed = (hash: number, part: number) => Math.imul(hash ^ (hash >>> 15) ^ part, 0x2c1b3c6d);

function stampOf(stats: Stats | undefined): number {
  if (!stats) return 0;
  const { ctimeMs, size, ino } = stats;
  return mixed(mixed(mixed(mixed(1, ctimeMs), (ctimeMs % 1) * 1e6), size), ino) || 1;
}

function stampAt(path: string): number {
  try {
    return stampOf(statSync(path, NO_THROW));
  } catch (error) {
    return errorCode(error) === "ENOTDIR" ? 0 : Number.NaN;
  }
}

export class Sightings {
  readonly #paths: string[] = [];
  readonly #stamps: number[] = [];
  readonly #changeTimes: number[] = [];
  readonly #folderDevices = new Set<number>();
  readonly #fileIndexes: number[] = [];
  #firstTimes: Map<string, number> | undefined;

  add(path: string, stats: Stats | undefined): void {
    if (stats?.isFile()) this.#fileIndexes.push(this.#paths.length);
    this.#paths.push(path);
    this.#stamps.push(stampOf(stats));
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

  /** As it was first found. */
  changeTimeOf(path: string): number | undefined {
    this.#firstTimes ??= new Map(this.#paths.map((each, i) => [each, this.#changeTimes[i] ?? 0] as const).reverse());
    return this.#firstTimes.get(path) || undefined;
  }

  /**
   * Whether any later change is sure to alter a stamp, for a listing that began at `seenAt`. A folder's time must move
   * when a name in it comes or goes. Some mounted and removable disks fail at that, so only `device` is trusted.
   */
  areTelling(seenAt: number, device: number): boolean {
    const settled = this.#changeTimes.every((time) => time < seenAt - CLOCK_STEP_MS);
    return settled && [...this.#folderDevices].every((each) => each === device);
  }

  get sighted(): Sighted {
    const times = this.#changeTimes;
    const lately = Float64Array.from(times).sort().at(-LATEST) ?? 0;
    const places = [...times.keys()];
    // The others stay folder by folder, which the system looks up faster.
    const order = [true, false].flatMap((isLate) => places.filter((i) => (times[i] ?? 0) >= lately === isLate));
    return {
      paths: order.map((i) => `${this.#paths[i]}\0`).join(""),
      stamps: order.map((i) => this.#stamps[i] ?? 0),
    };
  }
}

/** Whether all is as it was. It pauses after every few hundred paths. */
export function* areUnchanged({ paths, stamps }: Sighted): Steps<boolean> {
  for (let i = 0, start = 0; i < stamps.length; i++) {
    const end = paths.indexOf("\0", start);
    if (stampAt(paths.slice(start, end)) !== stamps[i]) return false;
    start = end + 1;
    if (i % 512 === 511) yield;
  }
  return true;
}
