import { keepRecent } from "../model/recent.ts";
import { type Need, narrows } from "./bloom-filter.ts";
import type { Candidates, ChunkRef } from "./candidates.ts";
import { Chunk, CONVERSATION_LANES, LANES, type Mask, type StoredEntry } from "./chunk.ts";
import type { Index } from "./database.ts";
import { Sifter } from "./prefilter.ts";
import { WordIndex } from "./word-index.ts";

/** Exceeds the number of words in a query, which are looked up again on each keystroke. */
const KEPT_NEEDS = 6;
/** Covers the conversation of the best-ranked sessions, which is read again on each keystroke. */
const KEPT_CONVERSATION = 128;
const LARGE_CHUNK_BYTES = 64 * 1024;
/** Enough for a page. With more, a scan's chunks would outlive the young generation and wait long for the collector. */
const KEPT_OTHERS = 16;

/** Reads the text in the index. Sessions are named by their row. */
export class Texts {
  readonly index: Index;
  readonly words: WordIndex;
  /** Increases whenever the index changes. */
  generation = 0;
  /** The number of chunks decompressed so far, which is most of the cost of a search. */
  unpacked = 0;
  readonly #conversation = new Map<number, Chunk>();
  readonly #others = new Map<number, Chunk>();
  readonly #candidates = new Map<string, Candidates>();
  readonly #sifter: Sifter;
  #everything: Candidates | undefined;

  readonly #mask: Mask | undefined;
  /** The ids of chunks with no secret. Masking costs more than decompressing, so it is skipped for these. */
  readonly #clean = new Set<number>();

  constructor(index: Index, mask?: Mask) {
    this.index = index;
    this.words = new WordIndex(index);
    this.#mask = mask;
    this.#sifter = new Sifter(index);
  }

  /** The chunks that may meet the requirement. */
  candidates(need: Need): Candidates {
    if (!narrows(need)) {
      this.#everything ??= this.#sifter.candidates(need);
      return this.#everything;
    }
    const key = JSON.stringify(need);
    const found = this.#candidates.get(key) ?? this.#sifter.candidates(need);
    keepRecent(this.#candidates, key, found, KEPT_NEEDS);
    return found;
  }

  /** To be called when the index has changed. */
  forget(): void {
    this.generation += 1;
    this.words.invalidate();
    this.#candidates.clear();
    this.#everything = undefined;
  }

  /** Null if the chunk has been replaced since it was listed. */
  chunk({ id, lane }: ChunkRef): Chunk | null {
    const chunk = this.#conversation.get(id) ?? this.#others.get(id) ?? this.#unpack(id);
    const isSmall = chunk !== null && chunk.size < LARGE_CHUNK_BYTES;
    if (isSmall && CONVERSATION_LANES.includes(lane)) keepRecent(this.#conversation, id, chunk, KEPT_CONVERSATION);
    else if (chunk) keepRecent(this.#others, id, chunk, KEPT_OTHERS);
    return chunk;
  }

  #unpack(id: number): Chunk | null {
    const body = this.index.value<Buffer>("SELECT body FROM chunks WHERE id = ?", id);
    if (!body) return null;
    this.unpacked += 1;
    const chunk = new Chunk(body, this.#mask, this.#clean.has(id));
    if (this.#mask && chunk.clean) this.#clean.add(id);
    return chunk;
  }

  /** Sorted by text kind and then by position. `from` and `to` select the chunks that overlap a range of entries. */
  chunksOf(row: number, from = 0, to = Number.MAX_SAFE_INTEGER): ChunkRef[] {
    const sql = "SELECT id, lane FROM chunks WHERE source = ? AND last >= ? AND first < ? ORDER BY lane, first";
    return this.index.rows<[number, number]>(sql, row, from, to).map(([id, lane]) => ({ id, lane }));
  }

  /** The chunk of a text kind that has room left. */
  openChunk(row: number, lane: number): ChunkRef | null {
    const id = this.index.value<number>("SELECT id FROM chunks WHERE source = ? AND lane = ? AND NOT full", row, lane);
    return id === undefined ? null : { id, lane };
  }

  /** The entries numbered from `from` up to `to`, in order. */
  entries(row: number, from: number, to: number, lanes: readonly number[] = LANES): StoredEntry[] {
    return this.index.snapshot(() =>
      this.chunksOf(row, from, to)
        .filter((ref) => lanes.includes(ref.lane))
        .flatMap((ref) => this.chunk(ref)?.entries((number) => number >= from && number < to) ?? [])
        .sort((a, b) => a.number - b.number),
    );
  }

  entry(row: number, number: number): StoredEntry | undefined {
    return this.entries(row, number, number + 1)[0];
  }

  /** Yields what `pick` selects from a session's chunks, in order, holding one chunk of each text kind at a time. */
  *merge<T extends { number: number }>(refs: readonly ChunkRef[], pick: (chunk: Chunk) => Iterable<T>): Generator<T> {
    const streams = LANES.map((lane) =>
      this.#stream(
        refs.filter((ref) => ref.lane === lane),
        pick,
      ),
    );
    const heads = streams.map((stream) => stream.next().value);
    for (;;) {
      let lowest = 0;
      for (let lane = 1; lane < heads.length; lane++) {
        if ((heads[lane]?.number ?? Infinity) < (heads[lowest]?.number ?? Infinity)) lowest = lane;
      }
      const next = heads[lowest];
      if (!next) return;
      yield next;
      heads[lowest] = streams[lowest]?.next().value;
    }
  }

  /** A session's entries in some text kinds, in order, from a number on. */
  all(row: number, lanes: readonly number[] = LANES, from = 0): Generator<StoredEntry> {
    const refs = this.chunksOf(row, from).filter((ref) => lanes.includes(ref.lane));
    return this.merge(refs, (chunk) => chunk.entries((number) => number >= from));
  }

  *#stream<T>(refs: readonly ChunkRef[], pick: (chunk: Chunk) => Iterable<T>): Generator<T, undefined> {
    for (const ref of refs) {
      const chunk = this.chunk(ref);
      if (chunk) yield* pick(chunk);
    }
  }
}
