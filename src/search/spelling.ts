/** Finds the word that a misspelt one stands for. */
import levenshtein from "damerau-levenshtein";
import { normalizeToBytes } from "../model/normalize.ts";
import type { Resumable } from "../model/resumable.ts";
import { requireText } from "../store/bloom-filter.ts";
import type { VocabularyEntry } from "../store/word-index.ts";
import type { History } from "./history.ts";

export const isCorrectable = (word: string) => /^(?:[a-z]|[\u0380-\u04ff]){4,40}$/.test(word);

/** How many chunks of tool text are read for each half of a word. */
const CHUNKS_READ = 12;

/** One bit for each letter that occurs. An edit changes at most two of them. */
function collectLetters(word: string): number {
  let bits = 0;
  for (let i = 0; i < word.length; i++) bits |= 1 << (word.charCodeAt(i) & 31);
  return bits;
}

function countBits(bits: number): number {
  let count = 0;
  for (let left = bits; left !== 0; left &= left - 1) count += 1;
  return count;
}

/** The edit distance to a word. If the typing may be unfinished, a prefix also counts, at half an edit more. */
function countEdits(typed: string, word: string, mayBeUnfinished: boolean): number {
  const whole = levenshtein(typed, word).steps;
  if (!mayBeUnfinished || word.length <= typed.length) return whole;
  const starts = [typed.length, typed.length + 1].map((length) => levenshtein(typed, word.slice(0, length)).steps);
  return Math.min(whole, Math.min(...starts) + 0.5);
}

/** The words that are near enough, nearest and then commonest first. */
function pickNearest(typed: string, vocabulary: Iterable<VocabularyEntry>, mayBeUnfinished: boolean): string[] {
  const edits = typed.length < 9 ? 1 : 2;
  const asPrefix = mayBeUnfinished && typed.length > 5;
  const letters = collectLetters(typed);
  const near: { word: string; steps: number; count: number }[] = [];
  for (const [word, count] of vocabulary) {
    if (word.length < typed.length - edits || (!asPrefix && word.length > typed.length + edits)) continue;
    const start = collectLetters(word.slice(0, typed.length + edits));
    // In a four-letter word, a substitution more often gives another word than a typo.
    if (typed.length === 4 && (letters & ~start) !== 0) continue;
    if (countBits(letters & ~start) > edits || countBits(start & ~letters) > 2 * edits) continue;
    const steps = countEdits(typed, word, asPrefix);
    if (steps > 0 && steps <= edits + (asPrefix ? 0.5 : 0)) near.push({ word, steps, count });
  }
  return near.sort((a, b) => a.steps - b.steps || b.count - a.count).map(({ word }) => word);
}

/** Suggests conversation words that start with the same letter, or with the first two letters swapped. */
export function suggestFromConversation({ texts }: History, typed: string, mayBeUnfinished: boolean): string[] {
  const starts = [typed.charAt(0), typed.charAt(1) + typed.charAt(0) + typed.charAt(2)];
  const vocabulary = starts.flatMap((start) => texts.words.listWordsStartingWith(start));
  return pickNearest(typed, vocabulary, mayBeUnfinished);
}

/** Suggests words from any text. A typo leaves half of a word intact, so chunks with either half are read. */
export function* suggestFromAllText({ texts, catalog }: History, typed: string): Resumable<string[]> {
  if (typed.length < 6) return [];
  const half = Math.max(4, (typed.length - 1) >> 1);
  const [start, end] = [typed.slice(0, half), typed.slice(-half)];
  const letters = `[a-z\u0380-\u04ff]`;
  const pattern = new RegExp(`(?<!${letters})(?:${start}${letters}*|${letters}{1,40}${end}(?!${letters}))`, "g");
  const counts = new Map<string, number>();
  const served = new Set(catalog.sessions.map(({ row }) => row));
  for (const part of [start, end]) {
    for (const ref of texts.findCandidates(requireText(normalizeToBytes(part))).sample(CHUNKS_READ, served)) {
      const normalized = texts.readChunk(ref)?.normalizedView.toString() ?? "";
      for (const [word] of normalized.matchAll(pattern)) counts.set(word, (counts.get(word) ?? 0) + 1);
      yield;
    }
  }
  return pickNearest(typed, counts, false);
}
