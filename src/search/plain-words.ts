/** Splits the plain words of a query into search terms, stop words and a time expression. */
import { normalize } from "../model/normalize.ts";
import { UNSPACED } from "../model/words.ts";
import type { History } from "./history.ts";
import { detectLanguage, isStopWord, type Language } from "./language.ts";
import { getPlainTerm, type Query } from "./query.ts";
import { findTimeWords, type TimeWords } from "./time-words.ts";

export type TypedWord = Readonly<{
  /** As typed, without the punctuation of the sentence round it. */
  text: string;
  /** It contains symbols, digits or inner capitals, so only the exact text counts as a match. */
  isCode: boolean;
  /** It ends the query, so it may be half typed. */
  isLast: boolean;
}>;

export type PlainWords = Readonly<{
  words: readonly TypedWord[];
  /** All the plain words as typed, including stop words. */
  phrase: string;
  /** The phrase without its time expression. */
  timelessPhrase: string;
  /** The pasted texts, whose exact matches come first. */
  pastes: readonly string[];
  language: Language;
  time: TimeWords | null;
  /** The query names a time and nothing else, so every session of that time is a match. */
  isOnlyTime: boolean;
}>;

/** The first words of a long paste identify it as well as all of them do. */
const MAX_WORDS = 24;
const SENTENCE_PUNCTUATION = /(?<=[^?!.,;:…。？！、，])[?!.,;:…。？！、，]+$/u;
const ENCLOSED = /^[("'`“‘«[]+([^()"'`[\]]+)[)"'`”’»\]]+$|^\((\w+)$|^(\w+)\)$/u;
const ORDINARY_WORD = /^[\p{L}\p{M}]+(?:[-'’][\p{L}\p{M}]+)*[-'’]?$/u;

function trimPunctuation(token: string): string {
  const bare = token.replace(SENTENCE_PUNCTUATION, "").replace(/^[¿¡](?=\p{L})/u, "");
  const [, enclosed, opened, closed] = ENCLOSED.exec(bare) ?? [];
  return (enclosed ?? opened ?? closed)?.replace(SENTENCE_PUNCTUATION, "") ?? bare;
}

const isFillerSegment = (segment: string) =>
  isStopWord(normalize(segment), "english") ||
  (/^[我你他她]/.test(segment) && [...segment].every((each) => isStopWord(each, "english")));

/** The segmenter's dictionary lacks technical words and splits them into characters, which are joined again here. */
function segmentUnspaced(token: string): string[] {
  const words: string[] = [];
  let isOpen = false;
  for (const { segment, isWordLike } of new Intl.Segmenter("zh", { granularity: "word" }).segment(token)) {
    const isParticle = /^\p{sc=Hiragana}{1,3}$/u.test(segment) || isFillerSegment(segment);
    const isSingle = isWordLike === true && !isParticle && segment.length === 1 && UNSPACED.test(segment);
    if (isSingle && isOpen) words.push(`${words.pop()}${segment}`);
    else if (isWordLike && !isParticle) words.push(segment);
    isOpen = isSingle;
  }
  return words.length > 0 ? words : [token];
}

function splitTokens(text: string): string[] {
  const typed = text.split(/\s+/, 40 * MAX_WORDS);
  const tokens = typed.filter(Boolean).map(trimPunctuation);
  return tokens.flatMap((token) => (UNSPACED.test(token) && token.length > 2 ? segmentUnspaced(token) : token));
}

const looksLikeCode = (text: string) => !ORDINARY_WORD.test(text) || /\p{Ll}\p{Lu}|\p{Lu}{2}\p{Ll}{2}/u.test(text);

function dropFiller(tokens: readonly string[], language: Language): string[] {
  // "US" and "IT" in capitals are meant as words.
  const isAcronym = (token: string) => /^[A-Z]{2,}$/.test(token) && tokens.some((other) => /[a-z]/.test(other));
  // One letter is a word in "C bindings", but at the end it is only the start of the next.
  const isStray = (token: string) =>
    /^[^\p{L}\p{N}\P{ASCII}]$|^[aA]$/u.test(token) || (/^[a-z]$/.test(token) && token === tokens.at(-1));
  const isFiller = (token: string) => isStray(token) || (isStopWord(normalize(token), language) && !isAcronym(token));
  return tokens.filter((token) => !isFiller(token)).map((token) => token.replace(/^(\p{L}{2,})['’]s?$/u, "$1"));
}

export function parsePlainWords({ clauses }: Pick<Query, "clauses">, now: number, history: History): PlainWords {
  const terms = clauses.flatMap((clause) => getPlainTerm(clause) ?? []);
  const typed = terms.map(({ text }) => text).join(" ");
  const language = detectLanguage(typed.split(/\s+/, MAX_WORDS));
  const time = findTimeWords(typed, now, () => history.catalog.sessions);
  const tokens = splitTokens(typed);
  const withoutTime = time ? dropFiller(splitTokens(typed.replace(time.text, " ")), language) : [];
  const counted = [withoutTime, dropFiller(tokens, language), tokens].find((words) => words.length > 0) ?? [];
  const distinct = [...new Map(counted.map((text) => [normalize(text), text])).values()].slice(0, MAX_WORDS);
  const endsInPlainWord = terms.at(-1) === clauses.at(-1)?.[0];
  const isLast = (text: string) => endsInPlainWord && text === tokens.at(-1) && typed.endsWith(text);
  return {
    words: distinct.map((text) => ({ text, isCode: looksLikeCode(text), isLast: isLast(text) })),
    phrase: typed.trim().replace(SENTENCE_PUNCTUATION, ""),
    timelessPhrase: (time ? typed.replace(time.text, "") : typed)
      .trim()
      .replace(/ (?:on|in)$/, "")
      .replace(SENTENCE_PUNCTUATION, "")
      .trim(),
    pastes: terms.flatMap(({ text, mode }) => (mode === "pasted" ? text : [])),
    language,
    time,
    isOnlyTime: time !== null && withoutTime.length === 0,
  };
}
