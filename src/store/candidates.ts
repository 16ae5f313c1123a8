export type ChunkRef = Readonly<{ id: number; lane: number }>;

/** A chunk is three numbers: its id, its lane, and where the one before it in its source ends, or 0. */
const FIELDS = 3;

/** Chunks by source. A short word is in most chunks of a history, so they are held as numbers, not as objects. */
export class Candidates {
  #numbers = new Uint32Array(64 * FIELDS);
  #used = 0;
  /** By source: where its last chunk ends. */
  readonly #ends = new Map<number, number>();

  add(id = 0, source = 0, lane = 0): void {
    if (this.#used === this.#numbers.length) {
      const larger = new Uint32Array(2 * this.#used);
      larger.set(this.#numbers);
      this.#numbers = larger;
    }
    this.#numbers[this.#used++] = id;
    this.#numbers[this.#used++] = lane;
    this.#numbers[this.#used++] = this.#ends.get(source) ?? 0;
    this.#ends.set(source, this.#used);
  }

  /** The sources that have any. */
  keys(): Iterable<number> {
    return this.#ends.keys();
  }

  /** In the order they were added. */
  get(source: number): ChunkRef[] | undefined {
    let end = this.#ends.get(source);
    if (end === undefined) return undefined;
    const refs: ChunkRef[] = [];
    for (const numbers = this.#numbers; end > 0; end = numbers[end - 1] ?? 0) {
      refs.push({ id: numbers[end - 3] ?? 0, lane: numbers[end - 2] ?? 0 });
    }
    return refs.reverse();
  }
}
