/** The words of recent conversations, to correct a misspelt word against. */
import levenshtein from "damerau-levenshtein";
import { fold, foldToBytes } from "../model/fold.ts";
import type { Steps } from "../model/pausing.ts";
import type { Session } from "../model/session.ts";
import { LANE } from "../store/chunk.ts";
import type { History } from "./history.ts";

/** Words come round again, so more of the newest text than this adds few. Errors are what people retype most. */
const BUDGETS: readonly (readonly [lanes: readonly number[], bytes: number])[] = [
  [[LANE.user, LANE.assistant], 24e6],
  [[LANE.failure], 8e6],
  [[LANE.input], 4e6],
];
const WORD = /^(?:[a-z]|[\u0380-\u04ff]){4,30}$/;
const SHORTEST_WORD = 4;

/** One bit for each letter that occurs. An edit changes at most two of them. */
function lettersOf(word: string): number {
  let bits = 0;
  for (let i = 0; i < word.length; i++) bits |= 1 << (word.charCodeAt(i) & 31);
  return bits;
}

function countBits(bits: number): number {
  let count = 0;
  for (let left = bits; left !== 0; left &= left - 1) count += 1;
  return count;
}

/** Edits from what was typed to a word, or, at half an edit more, to its start: the person may not have finished. */
function distance(typed: string, word: string): number {
  const whole = levenshtein(typed, word).steps;
  if (word.length <= typed.length) return whole;
  const starts = [typed.length, typed.length + 1].map((length) => levenshtein(typed, word.slice(0, length)).steps);
  return Math.min(whole, Math.min(...starts) + 0.5);
}

/** Counts words by a hash of their bytes, so that a text is made only for a new one. */
class WordCounts {
  readonly byHash = new Map<number, { word: string; count: number }>();

  add(folded: Buffer): void {
    let [start, hash] = [0, 0];
    for (let i = 0; i <= folded.length; i++) {
      const byte = folded[i] ?? 0;
      // Greek and Cyrillic letters have two bytes.
      const inWord = (byte >= 97 && byte <= 122) || (byte >= 0xce && byte <= 0xd3) || (i > start && byte >> 6 === 2);
      if (inWord) {
        hash = Math.imul(hash ^ byte, 0x01000193);
        continue;
      }
      if (i - start >= SHORTEST_WORD) this.#count(hash >> 2, folded, start, i);
      start = i + 1;
      hash = 0;
    }
  }

  #count(hash: number, folded: Buffer, start: number, end: number): void {
    const known = this.byHash.get(hash);
    if (known) known.count += 1;
    else if (end - start <= 60) this.byHash.set(hash, { word: folded.toString("utf8", start, end), count: 1 });
  }
}

export class Vocabulary {
  readonly #history: History;
  readonly #words = new WordCounts();
  readonly #readChunks = new Set<number>();
  readonly #parts = BUDGETS.map(([lanes, bytes]) => ({ lanes, room: bytes, read: new WeakSet<Session>() }));
  #learntUpTo: number | undefined;

  constructor(history: History) {
    this.#history = history;
  }

  /** The words that `typed` may stand for, likeliest first. */
  *corrections(typed: string): Steps<string[]> {
    const word = fold(typed);
    if (!WORD.test(word)) return [];
    yield* this.learn();
    const edits = word.length < 8 ? 1 : 2;
    const letters = lettersOf(word);
    const near: { known: string; steps: number; count: number }[] = [];
    for (const { word: known, count } of this.#words.byHash.values()) {
      if (known.length < word.length - edits) continue;
      const start = lettersOf(known.slice(0, word.length + edits));
      if (countBits(letters & ~start) > edits || countBits(start & ~letters) > 2 * edits) continue;
      const steps = distance(word, known);
      if (steps > 0 && steps <= edits + (word.length > 5 ? 0.5 : 0)) near.push({ known, steps, count });
    }
    return near.sort((a, b) => a.steps - b.steps || b.count - a.count).map(({ known }) => known);
  }

  *learn(): Steps<void> {
    const { catalog, texts } = this.#history;
    const { sessions } = catalog;
    for (const part of this.#parts) {
      for (const session of sessions) {
        // Once it is full, it still takes in what has been said since.
        if (part.room < 0 && session.modifiedAt < (this.#learntUpTo ?? Infinity)) break;
        if (part.read.has(session)) continue;
        this.#words.add(foldToBytes(session.title));
        for (const ref of texts.chunksOf(session.row)) {
          const chunk = part.lanes.includes(ref.lane) && !this.#readChunks.has(ref.id) ? texts.chunk(ref) : null;
          if (!chunk) continue;
          this.#words.add(chunk.foldedForNow);
          this.#readChunks.add(ref.id);
          part.room -= chunk.text.length;
          yield;
        }
        part.read.add(session);
      }
    }
    this.#learntUpTo = sessions[0]?.modifiedAt;
  }
}
