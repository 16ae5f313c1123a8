/** Every match of a regular expression, in the order of the transcript. */
import { getEntryKind, type Kind, listFragments } from "../model/event.ts";
import type { Range } from "../model/normalize.ts";
import type { Session } from "../model/session.ts";
import { isSelective } from "../store/bloom-filter.ts";
import type { Candidates, ChunkRef } from "../store/candidates.ts";
import type { Chunk } from "../store/chunk.ts";
import type { ListedChunk, TextStore } from "../store/texts.ts";
import { createCopyLookup } from "./copies.ts";
import type { TextPosition } from "./position.ts";
import type { RegexMatcher } from "./regex-matcher.ts";
import { TEXT_KINDS_BY_NAME } from "./scope.ts";

export const DEFAULT_KINDS: readonly Kind[] = ["user", "assistant", "tool-input", "tool-output", "unknown"];

/** `bytes` is the range in UTF-8, and `text` the whole fragment. */
export type Occurrence = TextPosition &
  Readonly<{ number: number; kind: Kind; text: string; bytes: readonly [number, number] }>;

/** The matches in one entry: a list of ranges for each of its fragments. */
type EntryMatches = Readonly<{ chunk: Chunk; number: number; ranges: readonly (readonly Range[])[] }>;

/** The time limit of a pattern costs as much as searching a chunk, so chunks are searched together while none matches. */
const MAX_BATCH = { chunks: 16, bytes: 1 << 20 };

function findInChunks(chunks: readonly Chunk[], matcher: RegexMatcher, limit: number): EntryMatches[] {
  const fragments = chunks.map((chunk) => chunk.getFragments());
  const all = matcher.findRangesInEach(fragments.flat(), limit);
  return chunks.flatMap((chunk, i) => {
    const found = all.splice(0, fragments[i]?.length);
    if (found.every((ranges) => ranges.length === 0)) return [];
    return chunk.countFragments().flatMap(([number, count]) => {
      const ranges = found.splice(0, count);
      return ranges.some((each) => each.length > 0) ? { chunk, number, ranges } : [];
    });
  });
}

function* listOccurrences({ chunk, number, ranges }: EntryMatches): Generator<Occurrence> {
  for (const stored of chunk.readEntries((each) => each === number)) {
    const kind = getEntryKind(stored.entry) ?? "unknown";
    for (const [fragment, text] of listFragments(stored.entry).entries()) {
      let [unit, byte] = [0, 0];
      for (const range of ranges[fragment] ?? []) {
        const start = byte + Buffer.byteLength(text.slice(unit, range[0]));
        [unit, byte] = [range[1], start + Buffer.byteLength(text.slice(...range))];
        yield { number, stored, fragment, range, kind, text, bytes: [start, byte] };
      }
    }
  }
}

export class Occurrences {
  readonly #texts: TextStore;
  readonly #matcher: RegexMatcher;
  readonly #textKinds: readonly number[];
  readonly #candidates: Candidates | null;
  /** How many batches in a row had no match. */
  #misses = 0;
  #findCopied: ReturnType<typeof createCopyLookup> | undefined;

  constructor(texts: TextStore, matcher: RegexMatcher, kinds: readonly Kind[] = DEFAULT_KINDS) {
    this.#texts = texts;
    this.#matcher = matcher;
    this.#textKinds = kinds.flatMap((kind) => TEXT_KINDS_BY_NAME[kind]);
    const need = matcher.findNeed(texts.masked);
    this.#candidates = isSelective(need) ? texts.findCandidates(need) : null;
  }

  /** The rows of the only sessions that can hold any, where the index can tell. */
  get rows(): number[] | undefined {
    return this.#candidates?.sources;
  }

  /** A copy's matches leave out the text that it took from one of these sessions, if that one has matches itself. */
  skipCopiesAmong(sessions: readonly Session[]): void {
    this.#findCopied = createCopyLookup(this.#texts.index, () => sessions);
  }

  findAll(session: Session, limit = Number.POSITIVE_INFINITY): Generator<Occurrence> {
    const copied = this.#findCopied?.(session);
    const isRepeated = copied && !this.#findFrom(copied.origin, 1, 0).next().done;
    return this.#findFrom(session, limit, isRepeated ? copied.end : 0);
  }

  /** Those that may match, by their first entry. */
  #listChunks({ row }: Session, from: number): ListedChunk[] {
    const isWanted = ({ textKind }: ChunkRef) => this.#textKinds.includes(textKind);
    const ids = this.#candidates && new Set(this.#candidates.get(row).flatMap((ref) => (isWanted(ref) ? ref.id : [])));
    const all = ids?.size === 0 ? [] : this.#texts.listChunks(row, from, undefined, this.#textKinds);
    return all.filter((ref) => ids?.has(ref.id) ?? true).sort((a, b) => a.first - b.first);
  }

  /** A chunk is read only once all matches before its first entry are given. */
  *#findFrom(session: Session, limit: number, from: number): Generator<Occurrence> {
    const unread = this.#listChunks(session, from).reverse();
    let waiting: EntryMatches[] = [];
    for (let left = limit; unread.length > 0; ) {
      const found = findInChunks(this.#readBatch(unread), this.#matcher, left).filter(({ number }) => number >= from);
      this.#misses = found.length > 0 ? 0 : this.#misses + 1;
      const bound = unread.at(-1)?.first ?? Number.POSITIVE_INFINITY;
      const all = [...waiting, ...found].sort((a, b) => a.number - b.number);
      waiting = all.filter(({ number }) => number >= bound);
      for (const matches of all.slice(0, all.length - waiting.length)) {
        for (const occurrence of listOccurrences(matches)) {
          yield occurrence;
          if (--left <= 0) return;
        }
      }
    }
  }

  /** Takes chunks from the end of the list. */
  #readBatch(unread: ChunkRef[]): Chunk[] {
    const most = Math.min(MAX_BATCH.chunks, 1 + (this.#misses >> 2));
    const batch: Chunk[] = [];
    for (let bytes = 0; batch.length < most && bytes < MAX_BATCH.bytes; ) {
      const ref = unread.pop();
      if (!ref) break;
      const chunk = this.#texts.readChunk(ref);
      if (chunk) batch.push(chunk);
      bytes += chunk?.size ?? 0;
    }
    return batch;
  }

  findFirst(session: Session): Occurrence | undefined {
    return this.findAll(session, 1).next().value;
  }
}
