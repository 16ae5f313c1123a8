/** The words of recent conversations, to correct a misspelt word against. */
import levenshtein from "damerau-levenshtein";
import { fold } from "../model/fold.ts";
import type { Session } from "../model/session.ts";
import { LANE } from "../store/chunk.ts";
import type { History } from "./history.ts";
import type { Steps } from "./scanner.ts";

/** Words come round again, so more text than this adds few. */
const MAX_TEXT_BYTES = 24 * 1024 * 1024;
const WORD = /[a-z]{4,30}|[\p{Script=Cyrillic}\p{Script=Greek}]{4,30}/gu;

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

export class Vocabulary {
  readonly #history: History;
  readonly #counts = new Map<string, number>();
  readonly #readSessions = new WeakSet<Session>();
  readonly #readChunks = new Set<number>();
  #bytes = 0;
  #learnt = false;

  constructor(history: History) {
    this.#history = history;
  }

  /** The words that `typed` may stand for, likeliest first. */
  *corrections(typed: string): Steps<string[]> {
    const word = fold(typed);
    if (word.match(WORD)?.[0] !== word) return [];
    yield* this.learn();
    const edits = word.length < 8 ? 1 : 2;
    const letters = lettersOf(word);
    const near: { known: string; steps: number; count: number }[] = [];
    for (const [known, count] of this.#counts) {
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
    const newest = catalog.sessions[0]?.modifiedAt ?? 0;
    for (const session of catalog.sessions) {
      // Once it is full, it still takes in what is being said now.
      if (this.#bytes > MAX_TEXT_BYTES && (!this.#learnt || session.modifiedAt < newest)) break;
      if (this.#readSessions.has(session)) continue;
      this.#add(fold(session.title));
      for (const ref of texts.chunksOf(session.row)) {
        if ((ref.lane !== LANE.user && ref.lane !== LANE.assistant) || this.#readChunks.has(ref.id)) continue;
        this.#add(texts.chunk(ref)?.folded.toString() ?? "");
        this.#readChunks.add(ref.id);
        yield;
      }
      this.#readSessions.add(session);
    }
    this.#learnt = true;
  }

  #add(folded: string): void {
    this.#bytes += folded.length;
    for (const word of folded.match(WORD) ?? []) {
      const count = this.#counts.get(word);
      // A long match is a view of the whole text, and would keep it in memory.
      this.#counts.set(count ? word : Buffer.from(word).toString(), (count ?? 0) + 1);
    }
  }
}
