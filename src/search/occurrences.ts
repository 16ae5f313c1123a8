/** Every match of a regular expression, in the order of the transcript. */
import { fragmentsOf, type Kind, kindOf } from "../model/event.ts";
import type { Session } from "../model/session.ts";
import { narrows } from "../store/bloom-filter.ts";
import type { Candidates } from "../store/candidates.ts";
import { type Chunk, LANE } from "../store/chunk.ts";
import type { Texts } from "../store/texts.ts";
import type { Matcher } from "./matcher.ts";
import type { Place } from "./position.ts";

export const USUAL_KINDS: readonly Kind[] = ["user", "assistant", "tool-input", "tool-output", "unknown"];

const LANES_OF_KIND: Readonly<Record<Kind, readonly number[]>> = {
  user: [LANE.user],
  assistant: [LANE.assistant],
  "tool-input": [LANE.input],
  "tool-output": [LANE.failure, LANE.output],
  thinking: [LANE.thinking],
  unknown: [LANE.other],
};

export function lanesOf(kinds: readonly Kind[]): number[] {
  return kinds.flatMap((kind) => LANES_OF_KIND[kind]);
}

/** `bytes` is the range in UTF-8, and `text` the whole fragment. */
export type Occurrence = Place &
  Readonly<{ number: number; kind: Kind; text: string; bytes: readonly [number, number] }>;

function* occurrencesIn(chunk: Chunk, matcher: Matcher, limit: number): Generator<Occurrence> {
  const found = matcher.ranges(chunk.fragments(), limit);
  if (found.every((ranges) => ranges.length === 0)) return;
  let next = 0;
  for (const stored of chunk.entries()) {
    const kind = kindOf(stored.entry) ?? "unknown";
    for (const [fragment, text] of fragmentsOf(stored.entry).entries()) {
      let [unit, byte] = [0, 0];
      for (const range of found[next++] ?? []) {
        const start = byte + Buffer.byteLength(text.slice(unit, range[0]));
        [unit, byte] = [range[1], start + Buffer.byteLength(text.slice(...range))];
        yield { number: stored.number, stored, fragment, range, kind, text, bytes: [start, byte] };
      }
    }
  }
}

export class Occurrences {
  readonly #texts: Texts;
  readonly #matcher: Matcher;
  readonly #lanes: readonly number[];
  readonly #candidates: Candidates | null;

  constructor(texts: Texts, matcher: Matcher, kinds: readonly Kind[] = USUAL_KINDS) {
    this.#texts = texts;
    this.#matcher = matcher;
    this.#lanes = lanesOf(kinds);
    this.#candidates = narrows(matcher.need) ? texts.candidates(matcher.need) : null;
  }

  /** The rows of the only sessions that can hold any, where the index can tell. */
  get rows(): number[] | undefined {
    return this.#candidates?.sources;
  }

  *in(session: Session, limit = Number.POSITIVE_INFINITY): Generator<Occurrence> {
    const refs = this.#candidates ? this.#candidates.get(session.row) : this.#texts.chunksOf(session.row);
    const wanted = refs.filter((ref) => this.#lanes.includes(ref.lane));
    if (wanted.length === 0) return;
    let left = limit;
    for (const occurrence of this.#texts.merge(wanted, (chunk) => occurrencesIn(chunk, this.#matcher, left))) {
      yield occurrence;
      if (--left <= 0) return;
    }
  }

  first(session: Session): Occurrence | undefined {
    return this.in(session, 1).next().value;
  }
}
