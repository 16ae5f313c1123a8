/** Finds the chunks that may contain a text, using segment trigrams and Bloom filters. */
import { keepRecent } from "../model/recent.ts";
import { ANYTHING, hasBit, type Need, SLICES, sliceOf } from "./bloom-filter.ts";
import { Candidates, type Passed } from "./candidates.ts";
import type { Index } from "./database.ts";
import { freshSignatures, type Members, readMembers, readSlice, type Signed } from "./segments.ts";
import { FRESH, hasTriple } from "./trigrams.ts";

type Sieve = Readonly<{
  has(triple: number): boolean;
  /** Filters `members` in place to those whose Bloom filter has an n-gram's bit. */
  narrow(members: Uint32Array, gram: number): Uint32Array;
}>;

const RECENT_TEXTS = 6;
const NONE = new Uint32Array(0);

/** `members` is called only if all the trigrams are present. Its result is overwritten. */
function passing(members: () => Uint32Array, need: Need, sieve: Sieve): Uint32Array {
  if (!need.triples.every(sieve.has)) return NONE;
  let left = members();
  for (const gram of need.grams) if (left.length > 0) left = sieve.narrow(left, gram);
  for (const choice of need.choices) {
    if (left.length === 0) break;
    const some = new Set(choice.flatMap((option) => [...passing(() => left.slice(), option, sieve)]));
    left = left.filter((member) => some.has(member));
  }
  return left;
}

function upTo(count: number): Uint32Array {
  const numbers = new Uint32Array(count);
  for (let i = 0; i < count; i++) numbers[i] = i;
  return numbers;
}

/** A closed segment. It caches recent results, since typing extends a text and the next search can start from them. */
class Segment implements Sieve {
  readonly size: number;
  readonly #index: Index;
  readonly #first: number;
  #members: Members | undefined;
  readonly #recent = new Map<string, Readonly<{ need: Need; left: Uint32Array }>>();

  constructor(index: Index, first: number, size: number) {
    this.#index = index;
    this.#first = first;
    this.size = size;
  }

  readonly has = (triple: number) => hasTriple(this.#index, this.#first, triple);

  narrow(left: Uint32Array, gram: number): Uint32Array {
    const [bits, { offsets }] = [readSlice(this.#index, this.#first, sliceOf(gram)), this.#read()];
    let kept = 0;
    for (let i = 0; i < left.length; i++) {
      const member = left[i] ?? 0;
      const offset = offsets[member] ?? 0;
      if (hasBit(bits, offset, (offsets[member + 1] ?? 0) - offset, gram)) left[kept++] = member;
    }
    return left.subarray(0, kept);
  }

  passed(need: Need): Passed {
    const sifted = this.#sift(need);
    const left =
      need.choices.length > 0 ? passing(() => sifted.slice(), { ...ANYTHING, choices: need.choices }, this) : sifted;
    return { left, members: left.length > 0 ? this.#read().members : NONE };
  }

  #read(): Members {
    this.#members ??= readMembers(this.#index, this.#first);
    return this.#members;
  }

  #sift(need: Need): Uint32Array {
    const { text } = need;
    const parts = [...this.#recent].flatMap(([part, sifted]) => (text?.includes(part) ? sifted : []));
    const [from] = parts.sort((a, b) => a.left.length - b.left.length);
    const added = (part: "grams" | "triples") => need[part].filter((each) => !from?.need[part].includes(each));
    const rest = { grams: added("grams"), triples: added("triples"), choices: [] };
    const left = from?.left.length === 0 ? NONE : passing(() => from?.left.slice() ?? upTo(this.size), rest, this);
    if (text) keepRecent(this.#recent, text, { need, left }, RECENT_TEXTS);
    return left;
  }
}

function freshPassed(index: Index, need: Need, read: () => readonly Signed[]): Passed {
  let fresh: readonly Signed[] = [];
  const all = () => {
    fresh = read();
    return upTo(fresh.length);
  };
  const narrow: Sieve["narrow"] = (left, gram) =>
    left.filter((i) => {
      const bits = fresh[i]?.[3];
      return bits && hasBit(bits, (sliceOf(gram) * bits.length) / SLICES, bits.length / SLICES, gram);
    });
  const left = passing(all, need, { has: (triple) => hasTriple(index, FRESH, triple), narrow });
  return { left, members: Uint32Array.from(fresh.flatMap(([chunk, source, lane]) => [chunk, source, lane, 0])) };
}

export class Sifter {
  readonly #index: Index;
  #segments = new Map<number, Segment>();
  #fresh: Readonly<{ stamp: string; signed: readonly Signed[] }> | undefined;

  constructor(index: Index) {
    this.#index = index;
  }

  /** Chunk ids are never reused, so the count and the highest id identify the set. */
  #readFresh(): readonly Signed[] {
    const stamp =
      this.#index.value<string>("SELECT count(*) || ' ' || ifnull(max(chunk), 0) FROM fresh_signatures") ?? "";
    if (this.#fresh?.stamp !== stamp) this.#fresh = { stamp, signed: freshSignatures(this.#index) };
    return this.#fresh.signed;
  }

  /** The chunks that may meet the requirement. Some may have been deleted, but none is missed. */
  candidates(need: Need): Candidates {
    const [index, earlier] = [this.#index, this.#segments];
    return index.snapshot(() => {
      const sizes = index.rows<[number, number]>("SELECT first_chunk, size FROM segments ORDER BY 1");
      // A segment changes only by being compacted, which makes it smaller.
      const segmentOf = (first: number, size: number) => {
        const known = earlier.get(first);
        return known?.size === size ? known : new Segment(index, first, size);
      };
      this.#segments = new Map(sizes.map(([first, size]) => [first, segmentOf(first, size)]));
      const passed = [
        ...[...this.#segments.values()].map((segment) => segment.passed(need)),
        freshPassed(index, need, () => this.#readFresh()),
      ];
      return new Candidates(passed, index.value<number | null>("SELECT max(id) FROM sources") ?? 0);
    });
  }
}
