/** Every match of a regular expression, in the order of the transcript. */
import { getEntryKind, type Kind, listFragments } from "../model/event.ts";
import type { Session } from "../model/session.ts";
import { isSelective } from "../store/bloom-filter.ts";
import type { Candidates } from "../store/candidates.ts";
import type { Chunk } from "../store/chunk.ts";
import type { TextStore } from "../store/texts.ts";
import { createCopyLookup } from "./copies.ts";
import type { TextPosition } from "./position.ts";
import type { RegexMatcher } from "./regex-matcher.ts";
import { TEXT_KINDS_BY_NAME } from "./scope.ts";

export const DEFAULT_KINDS: readonly Kind[] = ["user", "assistant", "tool-input", "tool-output", "unknown"];

/** `bytes` is the range in UTF-8, and `text` the whole fragment. */
export type Occurrence = TextPosition &
  Readonly<{ number: number; kind: Kind; text: string; bytes: readonly [number, number] }>;

function* findOccurrences(chunk: Chunk, matcher: RegexMatcher, limit: number, from: number): Generator<Occurrence> {
  const found = matcher.findRanges(chunk.getFragments(), from > 0 ? Number.POSITIVE_INFINITY : limit);
  if (found.every((ranges) => ranges.length === 0)) return;
  let next = 0;
  for (const stored of chunk.readEntries()) {
    const kind = getEntryKind(stored.entry) ?? "unknown";
    for (const [fragment, text] of listFragments(stored.entry).entries()) {
      let [unit, byte] = [0, 0];
      const ranges = found[next++] ?? [];
      for (const range of stored.number < from ? [] : ranges) {
        const start = byte + Buffer.byteLength(text.slice(unit, range[0]));
        [unit, byte] = [range[1], start + Buffer.byteLength(text.slice(...range))];
        yield { number: stored.number, stored, fragment, range, kind, text, bytes: [start, byte] };
      }
    }
  }
}

export class Occurrences {
  readonly #texts: TextStore;
  readonly #matcher: RegexMatcher;
  readonly #textKinds: readonly number[];
  readonly #candidates: Candidates | null;
  #findCopied: ReturnType<typeof createCopyLookup> | undefined;

  constructor(texts: TextStore, matcher: RegexMatcher, kinds: readonly Kind[] = DEFAULT_KINDS) {
    this.#texts = texts;
    this.#matcher = matcher;
    this.#textKinds = kinds.flatMap((kind) => TEXT_KINDS_BY_NAME[kind]);
    this.#candidates = isSelective(matcher.need) ? texts.findCandidates(matcher.need) : null;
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

  *#findFrom(session: Session, limit: number, from: number): Generator<Occurrence> {
    const refs = this.#candidates ? this.#candidates.get(session.row) : this.#texts.listChunks(session.row);
    const wanted = refs.filter((ref) => this.#textKinds.includes(ref.textKind));
    if (wanted.length === 0) return;
    let left = limit;
    for (const occurrence of this.#texts.merge(wanted, (chunk) => findOccurrences(chunk, this.#matcher, left, from))) {
      yield occurrence;
      if (--left <= 0) return;
    }
  }

  findFirst(session: Session): Occurrence | undefined {
    return this.findAll(session, 1).next().value;
  }
}
