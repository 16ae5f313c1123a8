export type ChunkRef = Readonly<{ id: number; textKind: number }>;

/** The chunks that passed a filter. `left` has indexes into `members`, which has `MEMBER_FIELDS` numbers for each. */
export type FilteredChunks = Readonly<{ members: Uint32Array; left: Uint32Array }>;

/** A member is four numbers: its chunk, source and text kind, and the bytes in each of its slices. */
export const MEMBER_FIELDS = 4;
const TEXT_KIND_BITS = 3;
const TEXT_KIND_MASK = (1 << TEXT_KIND_BITS) - 1;

/** Chunks by source. A short word is in most chunks of a history, so they are held as numbers, not as objects. */
export class Candidates {
  /** The sources that have a candidate. */
  readonly sources: number[] = [];
  /** Indexed from 1. A link's low bits are the chunk's text kind, and the rest index its source's previous chunk. */
  readonly #ids: Uint32Array;
  readonly #links: Uint32Array;
  /** For each source: the index of its last chunk, and a bit mask of its chunks' text kinds. */
  readonly #lasts: Uint32Array;
  readonly #textKinds: Uint8Array;
  #count = 0;

  constructor(passed: readonly FilteredChunks[], highestSource: number) {
    const count = passed.reduce((sum, { left }) => sum + left.length, 0);
    this.#ids = new Uint32Array(count + 1);
    this.#links = new Uint32Array(count + 1);
    this.#lasts = new Uint32Array(highestSource + 1);
    this.#textKinds = new Uint8Array(highestSource + 1);
    for (const each of passed) this.#add(each);
  }

  #add({ members, left }: FilteredChunks): void {
    for (let i = 0; i < left.length; i++) {
      const at = (left[i] ?? 0) * MEMBER_FIELDS;
      const source = members[at + 1] ?? 0;
      const textKind = members[at + 2] ?? 0;
      const place = ++this.#count;
      if (this.#lasts[source] === 0) this.sources.push(source);
      this.#ids[place] = members[at] ?? 0;
      this.#links[place] = ((this.#lasts[source] ?? 0) << TEXT_KIND_BITS) | textKind;
      this.#lasts[source] = place;
      this.#textKinds[source] = this.getTextKindMask(source) | (1 << textKind);
    }
  }

  /** A bit mask of the text kinds in which the source has candidates. */
  getTextKindMask(source: number): number {
    return this.#textKinds[source] ?? 0;
  }

  /** At most `count` chunks, evenly spread, all from the `wanted` sources. */
  sample(count: number, wanted: ReadonlySet<number>): ChunkRef[] {
    const isSkipped = (source: number) => !wanted.has(source);
    const allowed = this.sources.some(isSkipped)
      ? this.sources.flatMap((source) => (isSkipped(source) ? [] : this.get(source)))
      : undefined;
    const total = allowed?.length ?? this.#count;
    const taken = Math.min(count, total);
    const places = Array.from({ length: taken }, (_, i) => Math.floor((i * total) / taken));
    return places.map((place) => allowed?.[place] ?? this.#getRef(1 + place));
  }

  /** The chunks that all the others have too. Null if there are more than `most`. */
  intersect(others: readonly Candidates[], most: number): { source: number; ref: ChunkRef }[] | null {
    const counts = new Uint8Array(this.#ids.reduce((highest, id) => Math.max(highest, id), 0) + 1);
    for (const other of others) for (const id of other.#ids) if (id < counts.length) counts[id] = (counts[id] ?? 0) + 1;
    const shared: { source: number; ref: ChunkRef }[] = [];
    for (const source of this.sources) {
      for (let place = this.#lasts[source] ?? 0; place > 0; place = (this.#links[place] ?? 0) >>> TEXT_KIND_BITS) {
        const isShared = counts[this.#ids[place] ?? 0] === others.length;
        if (isShared && shared.push({ source, ref: this.#getRef(place) }) > most) return null;
      }
    }
    return shared;
  }

  #getRef(place: number): ChunkRef {
    return { id: this.#ids[place] ?? 0, textKind: (this.#links[place] ?? 0) & TEXT_KIND_MASK };
  }

  /** In the order they were given. */
  get(source: number): ChunkRef[] {
    const refs: ChunkRef[] = [];
    for (let place = this.#lasts[source] ?? 0; place > 0; place = (this.#links[place] ?? 0) >>> TEXT_KIND_BITS) {
      refs.push(this.#getRef(place));
    }
    return refs.reverse();
  }
}
