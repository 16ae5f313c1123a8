import type { Family } from "./catalog.ts";
import { topGrade } from "./closeness.ts";
import type { Probe } from "./probe.ts";
import type { ChunkSpot, Scanner, Spot } from "./scanner.ts";

/** Where one of a query's words was found. `spot` is true for the title. */
export type Found = Readonly<{ tier: number; probe: Probe; spot: Spot | true }>;

/** `spot` is null if only the title, or nothing that can be pointed at, made it match. */
type Graded = Readonly<{ grade: number; spot: Spot | null }>;

const inChunk = (spot: Spot | true): spot is ChunkSpot => spot !== true && "ref" in spot;

/** How a family matches. One stays for every family that does, for as long as its query is kept, so it holds little. */
export class Match {
  readonly family: Family;
  readonly #scanner: Scanner;
  readonly #found: readonly Found[];
  #graded: Graded | undefined;

  constructor(family: Family, found: readonly Found[], scanner: Scanner) {
    this.family = family;
    this.#found = found.slice();
    this.#scanner = scanner;
  }

  /** The tier of the word that is worst placed. */
  get tier(): number {
    return this.#found.at(-1)?.tier ?? 0;
  }

  /** The sum over all words. */
  get tiers(): number {
    return this.#found.reduce((sum, each) => sum + each.tier, 0);
  }

  /** Its grade is no higher than this. Neither a pattern nor the name of a changed file has one. */
  get ceiling(): number {
    const found = this.#found;
    const needles = found.reduce((count, { probe }) => count + (probe.needle ? 1 : 0), 0);
    const byNameAlone = !found.some(({ spot }) => inChunk(spot)) && found.some(({ spot }) => spot !== true);
    return needles === 0 || byNameAlone ? 0 : topGrade(needles);
  }

  /** Reads more of the family's text, the first time that it is called. */
  graded(): Graded {
    if (this.#graded) return this.#graded;
    const spots = this.#found.flatMap(({ spot }) => (spot === true ? [] : spot));
    const chunks = spots.filter(inChunk);
    const probes = this.#found.map(({ probe }) => probe);
    this.#graded =
      this.ceiling === 0
        ? { grade: 0, spot: chunks[0] ?? spots[0] ?? null }
        : this.#scanner.grade(probes, this.family, chunks);
    return this.#graded;
  }
}
