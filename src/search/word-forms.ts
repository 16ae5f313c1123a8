/** The words of the index that stand for a typed one: those with its stem, and those that complete it. */
import type { WordIndex } from "../store/word-index.ts";
import type { Forms } from "./bm25.ts";
import { listIrregularForms } from "./irregular-verbs.ts";
import { type Language, listStemmers } from "./language.ts";

/** The weight of another form of a word, relative to the word itself. */
const OTHER_FORM = 0.65;
const MAX_FORMS = 8;
const MAX_COMPLETIONS = 6;
/** Completions count in full once they are this many times as frequent as the word itself. */
const COMPLETION_RATIO = 10;
const LONGEST_ENDING = 9;

function findSharedStart(a: string, b: string): string {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length += 1;
  return a.slice(0, length);
}

/** The index's words with the same stem, commonest first. The first stemmer that knows any decides. */
function listInflections(words: WordIndex, word: string, language: Language): string[] {
  for (const stem of word.length > 2 ? listStemmers(word, language) : []) {
    const wanted = stem(word);
    // A stem can end in a letter that its words lack, as "retri" does for "retry".
    const start = findSharedStart(word, wanted.replace(/(?<=...)[ie]$/, ""));
    const entries = start.length < 2 ? [] : words.listWordsStartingWith(start);
    const same = entries.filter(([other]) => other.length <= start.length + LONGEST_ENDING && stem(other) === wanted);
    if (same.length > 0)
      return same
        .sort((a, b) => b[1] - a[1])
        .slice(0, MAX_FORMS)
        .map(([other]) => other);
  }
  return [];
}

/** The word itself comes first. */
export function findForms(words: WordIndex, word: string, language: Language): Forms {
  const inflections = listInflections(words, word, language);
  const irregular = language === "english" ? [word, ...inflections].flatMap(listIrregularForms) : [];
  const others = [...inflections, ...irregular].filter((other) => other !== word);
  return new Map([[word, 1], ...others.map((other) => [other, OTHER_FORM] as const)]);
}

/** The commonest words that start with a half-typed one. They count for less if it is a frequent word itself. */
export function findCompletions(words: WordIndex, word: string, forms: Forms): Forms {
  const entries = words.listWordsStartingWith(word);
  const longer = entries.filter(([other]) => !forms.has(other)).sort((a, b) => b[1] - a[1]);
  const sum = (some: typeof entries) => some.reduce((total, [, count]) => total + count, 0);
  const weight = Math.min(1, sum(longer) / (COMPLETION_RATIO * (sum(entries) - sum(longer))));
  return new Map(weight >= 0.5 ? longer.slice(0, MAX_COMPLETIONS).map(([other]) => [other, weight * OTHER_FORM]) : []);
}
