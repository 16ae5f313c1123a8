export type ChunkRef = Readonly<{ id: number; lane: number }>;

/** A chunk is three numbers: its id, its lane, and where the one before it in its source ends, or 0. */
const FIELDS = 3;

function withRoom(numbers: Uint32Array<ArrayBuffer>, length: number): Uint32Array<ArrayBuffer> {
  if (length <= numbers.length) return numbers;
  const larger = new Uint32Array(Math.ceil(1.5 * length));
  larger.set(numbers);
  return larger;
}

/** Chunks by source. A short word is in most chunks of a history, so they are held as numbers, not as objects. */
export class Candidates {
  #chunks = new Uint32Array(0);
  #used = 0;
  /** Two numbers for each source: where its last chunk ends, and a bit for each of its chunks' lanes. */
  #sources = new Uint32Array(0);

  add(id = 0, source = 0, lane = 0): void {
    this.#chunks = withRoom(this.#chunks, this.#used + FIELDS);
    this.#sources = withRoom(this.#sources, 2 * source + 2);
    const [chunks, sources] = [this.#chunks, this.#sources];
    chunks[this.#used++] = id;
    chunks[this.#used++] = lane;
    chunks[this.#used++] = sources[2 * source] ?? 0;
    sources[2 * source] = this.#used;
    sources[2 * source + 1] = this.lanesOf(source) | (1 << lane);
  }

  /** The sources that have any. */
  keys(): number[] {
    const sources: number[] = [];
    for (let at = 0; at < this.#sources.length; at += 2) if (this.#sources[at]) sources.push(at / 2);
    return sources;
  }

  /** A bit for each lane in which the source has any. */
  lanesOf(source: number): number {
    return 2 * source + 1 < this.#sources.length ? (this.#sources[2 * source + 1] ?? 0) : 0;
  }

  /** In the order they were added. */
  get(source: number): ChunkRef[] {
    const refs: ChunkRef[] = [];
    for (let end = this.#sources[2 * source] ?? 0; end > 0; end = this.#chunks[end - 1] ?? 0) {
      refs.push({ id: this.#chunks[end - 3] ?? 0, lane: this.#chunks[end - 2] ?? 0 });
    }
    return refs.reverse();
  }
}
