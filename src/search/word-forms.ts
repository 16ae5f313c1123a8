/** The words of the index that stand for a typed one: those with its stem, and those that complete it. */

import { findCommonPrefix } from "../model/safe-text.ts";
import type { WordIndex } from "../store/word-index.ts";
import type { WordForms } from "./bm25.ts";
import { type Language, listStemmers } from "./language.ts";

/** The weight of another form of a word, relative to the word itself. */
const OTHER_FORM = 0.65;
const MAX_FORMS = 8;
const MAX_COMPLETIONS = 6;
/** Completions count in full once they are this many times as frequent as the word itself. */
const COMPLETION_RATIO = 10;
const LONGEST_ENDING = 9;

/** Irregular English verbs, which stemmers miss. People ask "what did it break?" about a session that says "broke". */
const IRREGULAR_VERBS = `become became; begin began begun; bind bound; break broke broken; bring brought; build built; buy bought;
  catch caught; choose chose chosen; come came; draw drew drawn; drive drove driven; eat ate eaten; fall fell fallen; feel felt;
  find found; fly flew flown; forget forgot forgotten; freeze froze frozen; get got gotten; give gave given; go went gone;
  grow grew grown; hang hung; hear heard; hide hid hidden; hold held; keep kept; know knew known; lead led; leave left;
  lose lost; make made; mean meant; meet met; override overrode overridden; overwrite overwrote overwritten; pay paid;
  rebuild rebuilt; rerun reran; rewrite rewrote rewritten; ride rode; run ran; say said; see saw seen; sell sold; send sent;
  show shown; sing sang; sleep slept; speak spoke spoken; spend spent; spin spun; stick stuck; take took taken; teach taught;
  tell told; think thought; throw threw thrown; understand understood; undo undid undone; wake woke; win won; write wrote written`;

const IRREGULAR_FORMS = new Map(
  IRREGULAR_VERBS.split(";").flatMap((verb) => {
    const forms = verb.trim().split(" ");
    return forms.map((form) => [form, forms] as const);
  }),
);

/** The index's words with the same stem, commonest first. The first stemmer that knows any decides. */
function listInflections(words: WordIndex, word: string, language: Language): string[] {
  for (const stem of word.length > 2 ? listStemmers(word, language) : []) {
    const wanted = stem(word);
    // A stem can end in a letter that its words lack, as "retri" does for "retry".
    const start = findCommonPrefix(word, wanted.replace(/(?<=...)[ie]$/, ""));
    const entries = start.length < 2 ? [] : words.listWordsStartingWith(start);
    const same = entries.filter(([other]) => other.length <= start.length + LONGEST_ENDING && stem(other) === wanted);
    const commonest = same.sort((a, b) => b[1] - a[1]).slice(0, MAX_FORMS);
    if (commonest.length > 0) return commonest.map(([other]) => other);
  }
  return [];
}

/** The word itself comes first. */
export function findForms(words: WordIndex, word: string, language: Language): WordForms {
  const inflections = listInflections(words, word, language);
  const irregular =
    language === "english" ? [word, ...inflections].flatMap((form) => IRREGULAR_FORMS.get(form) ?? []) : [];
  const others = [...inflections, ...irregular].filter((other) => other !== word);
  return new Map([[word, 1], ...others.map((other) => [other, OTHER_FORM] as const)]);
}

/** The commonest words that start with a half-typed one. They count for less if it is a frequent word itself. */
export function findCompletions(words: WordIndex, word: string, forms: WordForms): WordForms {
  const entries = words.listWordsStartingWith(word);
  const longer = entries.filter(([other]) => !forms.has(other)).sort((a, b) => b[1] - a[1]);
  const sum = (some: typeof entries) => some.reduce((total, [, count]) => total + count, 0);
  const weight = Math.min(1, sum(longer) / (COMPLETION_RATIO * (sum(entries) - sum(longer))));
  return new Map(weight >= 0.5 ? longer.slice(0, MAX_COMPLETIONS).map(([other]) => [other, weight * OTHER_FORM]) : []);
}
