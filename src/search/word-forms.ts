/** Other forms of a typed word, for when it is not found as it stands. */
import { stemmer } from "stemmer";

const SHORTEST_STEM = 4;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
const PARTICLE = /^\p{sc=Hiragana}$/u;
const HANGUL_COMPOUND = /^[가-힣]{4,}$/;
const WITH_EXTENSION = /^([\w./-]*[\w-]{4}\.)[a-z]{1,4}$/i;

export function stemOf(word: string): string {
  if (!/^[a-z]+$/i.test(word)) return word;
  const stem = stemmer(word);
  // A stem such as "happi" is not the start of its word, so only the part that is can be searched for.
  const length = [...stem].findIndex((letter, i) => letter !== word[i]?.toLowerCase());
  const start = word.slice(0, length < 0 ? stem.length : length);
  return start.length >= SHORTEST_STEM ? start : word;
}

/** The words of a script that has no spaces. */
function segmentsOf(text: string): string[] {
  const segments = [...new Intl.Segmenter("zh", { granularity: "word" }).segment(text)];
  return segments.flatMap(({ segment, isWordLike }) => (isWordLike && !PARTICLE.test(segment) ? segment : []));
}

/** What to look for instead: the words that were run together, a path with its other slashes, a file with any extension. */
export function partsOf(word: string): string[] {
  // The segmenter has no Korean dictionary, and most of the nouns in a compound have two syllables.
  if (HANGUL_COMPOUND.test(word)) return word.match(/..(?:.$)?/g) ?? [word];
  if (UNSPACED.test(word)) {
    const parts = segmentsOf(word);
    return parts.length > 0 ? parts : [word];
  }
  if (/\w\\\w/.test(word)) return [word.replaceAll("\\", "/")];
  return [WITH_EXTENSION.exec(word)?.[1] ?? word];
}
