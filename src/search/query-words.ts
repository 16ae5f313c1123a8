/** Works out, for each word of a query, the terms to look up in the word index and the text to look for exactly. */

import type { Needle } from "../model/needles.ts";
import { normalize } from "../model/normalize.ts";
import type { Resumable } from "../model/resumable.ts";
import { splitWords, UNSPACED } from "../model/words.ts";
import type { Corpus, TermStatistics, WordForms } from "./bm25.ts";
import type { History } from "./history.ts";
import { isStopWord, type Language } from "./language.ts";
import type { TypedWord } from "./plain-words.ts";
import type { Scanner } from "./scanner.ts";
import { isCorrectable, suggestFromAllText, suggestFromConversation } from "./spelling.ts";
import type { TermMatcher } from "./term-matcher.ts";
import { findCompletions, findForms } from "./word-forms.ts";

export type IndexTerm = TermStatistics &
  Readonly<{
    forms: WordForms;
    /** Its inverse document frequency, reduced for a part of a word and for a correction. */
    weight: number;
    /** It is a part of an identifier, so a session can have the word without it. */
    isPart: boolean;
  }>;

export type QueryWord = Readonly<{
  text: string;
  isCode: boolean;
  /** The query's filter has already required it. */
  isStrict: boolean;
  /** It was treated as a prefix of longer words. */
  isUnfinished?: boolean;
  matcher: TermMatcher;
  /** The corrected text, if that differs from what was typed. */
  correction: TermMatcher | null;
  /** The other form or spelling to show the user, if no conversation has the word as typed. */
  readAs: string | null;
  terms: readonly IndexTerm[];
  needles: readonly Needle[];
}>;

export type WordContext = Readonly<{ history: History; corpus: Corpus; scanner: Scanner; language: Language }>;

/** A shorter word is highlighted only where it stands as a word. */
const SHORTEST_INFIX = 4;
/** The weights of an identifier's part and of a corrected spelling, relative to the word as typed. */
const PART_SHARE = 0.5;
export const CORRECTION_SHARE = 0.8;
const MAX_TERMS_OF_WORD = 10;
/** A word that this many sessions have in their tool text is not a misspelling. */
const COMMON_ENOUGH = 3;
/** A word in this many conversations is in nearly every session's tool text, so a match there means nothing. */
const COMMON_WORD = { holders: 300, share: 0.15 };
const CHECKED_TREES = 24;
const TRIED_SPELLINGS = 3;

function createTerm({ corpus }: WordContext, forms: WordForms, share: number, isPart = false): IndexTerm {
  const statistics = corpus.countTerm(forms);
  return { ...statistics, forms, weight: share * corpus.computeIdf(statistics.holders), isPart };
}

const isInConversation = ({ corpus }: WordContext, word: string) => corpus.countWord(word).holders > 0;

export function isCommonWord({ corpus }: WordContext, text: string): boolean {
  const { holders } = corpus.countWord(normalize(text));
  return holders >= Math.max(COMMON_WORD.holders, COMMON_WORD.share * corpus.trees.length);
}

const getWordMatcher = (context: WordContext, text: string) =>
  context.scanner.getMatcher(text, { isCommon: isCommonWord(context, text) });

/** The terms of some text. A word with several terms splits its weight among them, so that it cannot dominate. */
function createTerms(context: WordContext, text: string, share: number, withStems: boolean): IndexTerm[] {
  const { history, language } = context;
  const all = [...new Map(splitWords(text).map((each) => [each.word, each])).values()];
  const words = all
    .filter(({ word }) => all.length === 1 || (word.length > 1 && !isStopWord(word, language)))
    .slice(-MAX_TERMS_OF_WORD);
  const wholes = words.filter(({ isPart }) => !isPart).length;
  return words.map(({ word, isPart }) => {
    const forms = withStems ? findForms(history.texts.words, word, language) : new Map([[word, 1]]);
    return createTerm(context, forms, (share * (isPart ? PART_SHARE : 1)) / Math.sqrt(Math.max(1, wholes)), isPart);
  });
}

function createNeedles(
  text: string,
  terms: readonly IndexTerm[],
  { isLast = false, isUnfinished = false } = {},
): Needle[] {
  const isShort = text.length < SHORTEST_INFIX && /^[\p{L}\p{N}]+$/u.test(text) && !UNSPACED.test(text);
  const own: Needle = isShort ? { text, as: isUnfinished ? "prefix" : "word" } : text;
  // A word that is still being typed is highlighted as far as it goes, so that the highlight grows with each key.
  const isCovered = (form: string) =>
    form === normalize(text) || (isLast && !isShort && form.startsWith(normalize(text)));
  const others = terms.flatMap(({ forms }) => [...forms.keys()]).filter((form) => !isCovered(form));
  return [own, ...others.map((form): Needle => (UNSPACED.test(form) ? form : { text: form, as: "word" }))];
}

/** Counts the session trees that contain the text, up to `most`, checking only the first few candidates. */
function* countMatchingTrees({ corpus, scanner }: WordContext, matcher: TermMatcher, most: number): Resumable<number> {
  let count = 0;
  for (const place of scanner.listCandidates(matcher, corpus).places.slice(0, CHECKED_TREES)) {
    const tree = corpus.trees[place];
    if (tree && (yield* scanner.find(matcher, tree))?.weight && ++count >= most) break;
  }
  return count;
}

/** Two words of the conversation that were typed as one, as in "fixauth" or a German compound. */
function splitCompound(context: WordContext, word: string): string | undefined {
  if (!/^\p{L}{7,30}$/u.test(word)) return undefined;
  const cuts = Array.from({ length: word.length - 5 }, (_, i) => word.length - 3 - i);
  const isWord = (part: string) => !isStopWord(part, context.language) && isInConversation(context, part);
  const cut = cuts.find((at) => isWord(word.slice(at)) && isWord(word.slice(0, at)));
  return cut === undefined ? undefined : `${word.slice(0, cut)} ${word.slice(cut)}`;
}

/** `holders` is how many sessions have the word as typed. */
function* findSpelling(context: WordContext, typed: TypedWord, holders: number): Resumable<string | undefined> {
  const word = normalize(typed.text);
  const near = suggestFromConversation(context.history, word, typed.isLast && holders === 0).slice(0, TRIED_SPELLINGS);
  const spelling = near.find((each) => isInConversation(context, each));
  if (spelling || holders > 0) return spelling;
  return (yield* suggestFromAllText(context.history, word))[0] ?? splitCompound(context, word);
}

/** Adds the likeliest correction to a word that no conversation has in any form. */
function* correctWord(context: WordContext, typed: TypedWord, word: QueryWord): Resumable<QueryWord> {
  const holders = yield* countMatchingTrees(context, word.matcher, COMMON_ENOUGH);
  const spelling = holders < COMMON_ENOUGH ? yield* findSpelling(context, typed, holders) : undefined;
  if (!spelling) return word;
  const terms = createTerms(context, spelling, holders > 0 ? CORRECTION_SHARE / 2 : CORRECTION_SHARE, true);
  const needles = [...word.needles, ...createNeedles(spelling, terms)];
  return { ...word, correction: getWordMatcher(context, spelling), readAs: spelling, terms, needles };
}

function completeWord(context: WordContext, word: QueryWord, term: IndexTerm): QueryWord {
  const [own = ""] = term.forms.keys();
  const completions = findCompletions(context.history.texts.words, own, term.forms);
  if (completions.size === 0) return word;
  const completed = createTerm(context, new Map([...term.forms, ...completions]), 1);
  const needles = createNeedles(word.text, word.terms, { isLast: true, isUnfinished: true });
  return { ...word, isUnfinished: true, readAs: null, terms: [completed], needles };
}

/** With `asTyped`, no other form or spelling counts. */
export function* resolveWord(context: WordContext, typed: TypedWord, asTyped: boolean): Resumable<QueryWord> {
  const { text, isCode, isLast } = typed;
  const terms = createTerms(context, text, 1, !asTyped);
  const [term, ...others] = terms.filter(({ isPart }) => !isPart);
  const isOneWord =
    term !== undefined && others.length === 0 && !UNSPACED.test(text) && term.forms.has(normalize(text));
  const forms = isOneWord && term.holders > 0 ? [...term.forms.keys()] : [];
  const firstKnown = forms.find((form) => isInConversation(context, form));
  let word: QueryWord = {
    text,
    isCode,
    isStrict: asTyped,
    matcher: getWordMatcher(context, text),
    correction: !asTyped && /\w\\\w/.test(text) ? context.scanner.getMatcher(text.replaceAll("\\", "/")) : null,
    readAs:
      firstKnown === forms[0] || (isLast && firstKnown?.startsWith(normalize(text))) ? null : (firstKnown ?? null),
    terms,
    needles: asTyped ? [text] : createNeedles(text, terms, { isLast, isUnfinished: isLast && text.length === 1 }),
  };
  yield;
  if (asTyped || !isOneWord) return word;
  if (!isCode && text.length > 1 && (isLast || term.holders === 0)) word = completeWord(context, word, term);
  const isUnknown = word.terms[0]?.holders === 0 && context.corpus.findByProjectName(text).length === 0;
  return isUnknown && isCorrectable(normalize(text)) ? yield* correctWord(context, typed, word) : word;
}

/** A quoted text, a `'word`, one side of `a | b` or a regular expression. */
export function resolveStrictWord(context: WordContext, matcher: TermMatcher): QueryWord {
  const terms = matcher.needle ? createTerms(context, matcher.text, 1, false) : [];
  const needles = matcher.needle ? [matcher.text] : [];
  return { text: matcher.text, isCode: true, isStrict: true, matcher, correction: null, readAs: null, terms, needles };
}
