/** Finds the chunks that may contain a text, using segment trigrams and Bloom filters. */
import { setLruEntry } from "../model/lru.ts";
import { getSlice, hasBit, NO_REQUIREMENT, type RequiredNgrams, SLICES } from "./bloom-filter.ts";
import { Candidates, type FilteredChunks } from "./candidates.ts";
import type { Index } from "./database.ts";
import { type ChunkFilter, type Members, readFreshFilters, readMembers, readSlice } from "./segments.ts";
import { FRESH, hasTrigram } from "./trigrams.ts";

type NgramFilter = Readonly<{
  has(trigram: number): boolean;
  /** Filters `members` in place to those whose Bloom filter has an n-gram's bit. */
  narrow(members: Uint32Array, ngram: number): Uint32Array;
}>;

const RECENT_TEXTS = 6;
const NONE = new Uint32Array(0);

/** `members` is called only if all the trigrams are present. Its result is overwritten. */
function filterMembers(members: () => Uint32Array, need: RequiredNgrams, filter: NgramFilter): Uint32Array {
  if (!need.triples.every(filter.has)) return NONE;
  let left = members();
  for (const ngram of need.grams) if (left.length > 0) left = filter.narrow(left, ngram);
  for (const choice of need.choices) {
    if (left.length === 0) break;
    const some = new Set(choice.flatMap((option) => [...filterMembers(() => left.slice(), option, filter)]));
    left = left.filter((member) => some.has(member));
  }
  return left;
}

function createSequence(count: number): Uint32Array {
  const numbers = new Uint32Array(count);
  for (let i = 0; i < count; i++) numbers[i] = i;
  return numbers;
}

/** A closed segment. It caches recent results, since typing extends a text and the next search can start from them. */
class Segment implements NgramFilter {
  readonly size: number;
  readonly #index: Index;
  readonly #first: number;
  #members: Members | undefined;
  readonly #recent = new Map<string, Readonly<{ need: RequiredNgrams; left: Uint32Array }>>();

  constructor(index: Index, first: number, size: number) {
    this.#index = index;
    this.#first = first;
    this.size = size;
  }

  readonly has = (trigram: number) => hasTrigram(this.#index, this.#first, trigram);

  narrow(left: Uint32Array, ngram: number): Uint32Array {
    const [bits, { offsets }] = [readSlice(this.#index, this.#first, getSlice(ngram)), this.#read()];
    let kept = 0;
    for (let i = 0; i < left.length; i++) {
      const member = left[i] ?? 0;
      const offset = offsets[member] ?? 0;
      if (hasBit(bits, offset, (offsets[member + 1] ?? 0) - offset, ngram)) left[kept++] = member;
    }
    return left.subarray(0, kept);
  }

  findMatches(need: RequiredNgrams): FilteredChunks {
    const passed = this.#filter(need);
    const choices = { ...NO_REQUIREMENT, choices: need.choices };
    const left = need.choices.length > 0 ? filterMembers(() => passed.slice(), choices, this) : passed;
    return { left, members: left.length > 0 ? this.#read().members : NONE };
  }

  #read(): Members {
    this.#members ??= readMembers(this.#index, this.#first);
    return this.#members;
  }

  #filter(need: RequiredNgrams): Uint32Array {
    const { text } = need;
    const parts = [...this.#recent].flatMap(([part, passed]) => (text?.includes(part) ? passed : []));
    const [from] = parts.sort((a, b) => a.left.length - b.left.length);
    const listAdded = (part: "grams" | "triples") => need[part].filter((each) => !from?.need[part].includes(each));
    const rest = { grams: listAdded("grams"), triples: listAdded("triples"), choices: [] };
    const left =
      from?.left.length === 0 ? NONE : filterMembers(() => from?.left.slice() ?? createSequence(this.size), rest, this);
    if (text) setLruEntry(this.#recent, text, { need, left }, RECENT_TEXTS);
    return left;
  }
}

function filterFreshChunks(index: Index, need: RequiredNgrams, read: () => readonly ChunkFilter[]): FilteredChunks {
  let fresh: readonly ChunkFilter[] = [];
  const readAll = () => {
    fresh = read();
    return createSequence(fresh.length);
  };
  const narrow: NgramFilter["narrow"] = (left, ngram) =>
    left.filter((i) => {
      const bits = fresh[i]?.[3];
      return bits && hasBit(bits, (getSlice(ngram) * bits.length) / SLICES, bits.length / SLICES, ngram);
    });
  const left = filterMembers(readAll, need, { has: (trigram) => hasTrigram(index, FRESH, trigram), narrow });
  const members = Uint32Array.from(fresh.flatMap(([chunk, source, textKind]) => [chunk, source, textKind, 0]));
  return { left, members };
}

export class ChunkPrefilter {
  readonly #index: Index;
  #segments = new Map<number, Segment>();
  #fresh: Readonly<{ stamp: string; filters: readonly ChunkFilter[] }> | undefined;

  constructor(index: Index) {
    this.#index = index;
  }

  /** Chunk ids are never reused, so the count and the highest id identify the set. */
  #readFresh(): readonly ChunkFilter[] {
    const stamp =
      this.#index.queryValue<string>("SELECT count(*) || ' ' || ifnull(max(chunk), 0) FROM fresh_signatures") ?? "";
    if (this.#fresh?.stamp !== stamp) this.#fresh = { stamp, filters: readFreshFilters(this.#index) };
    return this.#fresh.filters;
  }

  /** The chunks that may meet the requirement. Some may have been deleted, but none is missed. */
  findCandidates(need: RequiredNgrams): Candidates {
    const [index, earlier] = [this.#index, this.#segments];
    return index.withSnapshot(() => {
      const sizes = index.queryRows<[number, number]>("SELECT first_chunk, size FROM segments ORDER BY 1");
      // A segment changes only by being compacted, which makes it smaller.
      const getSegment = (first: number, size: number) => {
        const known = earlier.get(first);
        return known?.size === size ? known : new Segment(index, first, size);
      };
      this.#segments = new Map(sizes.map(([first, size]) => [first, getSegment(first, size)]));
      const passed = Array.from(this.#segments.values(), (segment) => segment.findMatches(need));
      passed.push(filterFreshChunks(index, need, () => this.#readFresh()));
      return new Candidates(passed, index.queryValue<number | null>("SELECT max(id) FROM sources") ?? 0);
    });
  }
}
