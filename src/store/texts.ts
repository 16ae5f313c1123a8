import { setLruEntry } from "../model/lru.ts";
import { isSelective, type RequiredNgrams } from "./bloom-filter.ts";
import type { Candidates, ChunkRef } from "./candidates.ts";
import { Chunk, type Mask, type StoredEntry } from "./chunk.ts";
import type { Index } from "./database.ts";
import { ChunkPrefilter } from "./prefilter.ts";
import { CONVERSATION_KINDS, TEXT_KINDS } from "./text-kinds.ts";
import { WordIndex } from "./word-index.ts";

/** Exceeds the number of words in a query, which are looked up again on each keystroke. */
const CACHED_LOOKUPS = 6;
/** Covers the conversation of the best-ranked sessions, which is read again on each keystroke. */
const CACHED_CONVERSATION_CHUNKS = 128;
const LARGE_CHUNK_BYTES = 64 * 1024;
/** Enough for a page. With more, a scan's chunks would outlive the young generation and wait long for the collector. */
const CACHED_OTHER_CHUNKS = 16;

/** Each kind's range begins with a seek, so that reading a few entries takes no longer in a long session. */
const OVERLAPPING_CHUNKS = `SELECT json_group_array(json_array(chunks.id, lane, first))
  FROM json_each(@lanes) kind CROSS JOIN chunks ON source = @row AND lane = kind.value
  WHERE first < @to AND last >= @from
    AND first >= ifnull((SELECT max(first) FROM chunks WHERE source = @row AND lane = kind.value AND first <= @from), 0)`;

/** `first` is the number of its first entry. */
export type ListedChunk = ChunkRef & Readonly<{ first: number }>;

/** Reads the text in the index. Sessions are named by their row. */
export class TextStore {
  readonly index: Index;
  readonly words: WordIndex;
  /** Increases whenever the index changes. */
  generation = 0;
  /** The number of chunks decompressed so far, which is most of the cost of a search. */
  unpacked = 0;
  readonly #conversation = new Map<number, Chunk>();
  readonly #others = new Map<number, Chunk>();
  readonly #candidates = new Map<string, Candidates>();
  readonly #prefilter: ChunkPrefilter;
  #everything: Candidates | undefined;

  readonly #mask: Mask | undefined;
  /** The ids of chunks with no secret. Masking costs more than decompressing, so it is skipped for these. */
  readonly #clean = new Set<number>();

  constructor(index: Index, mask?: Mask) {
    this.index = index;
    this.words = new WordIndex(index);
    this.#mask = mask;
    this.#prefilter = new ChunkPrefilter(index);
  }

  get masked(): boolean {
    return this.#mask !== undefined;
  }

  /** The chunks that may meet the requirement. */
  findCandidates(need: RequiredNgrams): Candidates {
    if (!isSelective(need)) {
      this.#everything ??= this.#prefilter.findCandidates(need);
      return this.#everything;
    }
    const key = JSON.stringify(need);
    const found = this.#candidates.get(key) ?? this.#prefilter.findCandidates(need);
    setLruEntry(this.#candidates, key, found, CACHED_LOOKUPS);
    return found;
  }

  /** To be called when the index has changed. */
  invalidate(): void {
    this.generation += 1;
    this.words.invalidate();
    this.#candidates.clear();
    this.#everything = undefined;
  }

  /** Null if the chunk has been replaced since it was listed. */
  readChunk({ id, textKind }: ChunkRef): Chunk | null {
    const chunk = this.#conversation.get(id) ?? this.#others.get(id) ?? this.#unpack(id);
    const isSmall = chunk !== null && chunk.size < LARGE_CHUNK_BYTES;
    if (isSmall && CONVERSATION_KINDS.includes(textKind))
      setLruEntry(this.#conversation, id, chunk, CACHED_CONVERSATION_CHUNKS);
    else if (chunk) setLruEntry(this.#others, id, chunk, CACHED_OTHER_CHUNKS);
    return chunk;
  }

  #unpack(id: number): Chunk | null {
    const body = this.index.queryValue<Buffer>("SELECT body FROM chunks WHERE id = ?", id);
    if (!body) return null;
    this.unpacked += 1;
    const mask = this.#mask;
    return new Chunk(body, mask && { mask, isClean: this.#clean.has(id), onClean: () => this.#clean.add(id) });
  }

  /** In the order of `textKinds`, and then by position. `from` and `to` select the chunks that overlap a range of entries. */
  listChunks(row: number, from = 0, to = Number.MAX_SAFE_INTEGER, textKinds = TEXT_KINDS): ListedChunk[] {
    const values = { row, from, to, lanes: JSON.stringify([...new Set(textKinds)]) };
    return this.index
      .queryJsonList<[number, number, number]>(OVERLAPPING_CHUNKS, values)
      .map(([id, textKind, first]) => ({ id, textKind, first }));
  }

  /** The chunk of a text kind that has room left. */
  findOpenChunk(row: number, textKind: number): ChunkRef | null {
    const sql = "SELECT id FROM chunks WHERE source = ? AND lane = ? AND NOT full";
    const id = this.index.queryValue<number>(sql, row, textKind);
    return id === undefined ? null : { id, textKind };
  }

  /** The entries numbered from `from` up to `to`, in order. */
  readEntries(row: number, from: number, to: number, textKinds: readonly number[] = TEXT_KINDS): StoredEntry[] {
    return this.index.withSnapshot(() =>
      this.listChunks(row, from, to, textKinds)
        .flatMap((ref) => this.readChunk(ref)?.readEntries((number) => number >= from && number < to) ?? [])
        .sort((a, b) => a.number - b.number),
    );
  }

  readEntry(row: number, number: number): StoredEntry | undefined {
    return this.readEntries(row, number, number + 1)[0];
  }

  /** A session's entries in some text kinds, in order, from a number on. It holds one chunk of each kind at a time. */
  *streamEntries(row: number, textKinds: readonly number[] = TEXT_KINDS, from = 0): Generator<StoredEntry> {
    const refs = this.listChunks(row, from, undefined, textKinds);
    const streams = textKinds.map((textKind) => this.#stream(refs, textKind, from));
    const heads = streams.map((stream) => stream.next().value);
    for (;;) {
      let lowest = 0;
      for (let i = 1; i < heads.length; i++)
        if ((heads[i]?.number ?? Infinity) < (heads[lowest]?.number ?? Infinity)) lowest = i;
      const next = heads[lowest];
      if (!next) return;
      yield next;
      heads[lowest] = streams[lowest]?.next().value;
    }
  }

  *#stream(refs: readonly ChunkRef[], textKind: number, from: number): Generator<StoredEntry, undefined> {
    for (const ref of refs)
      if (ref.textKind === textKind) yield* this.readChunk(ref)?.readEntries((number) => number >= from) ?? [];
  }
}
