/** Stop words and stems. All words here are normalized. */
import { stemmer as stemGerman } from "@orama/stemmers/german";
import { stemmer as stemRussian } from "@orama/stemmers/russian";
import { stopwords as ENGLISH } from "@orama/stopwords/english";
import { stopwords as GERMAN } from "@orama/stopwords/german";
import { stemmer as stemEnglish } from "stemmer";
import { jpn, kor, rus, zho } from "stopword";
import { memoize } from "../model/memoize.ts";
import { normalize } from "../model/normalize.ts";

/** Which of the languages in Latin letters a query is in. Every other language is known by its script. */
export type Language = "english" | "german";
export type Stemmer = (word: string) => string;

/** A German word can appear with no sentence that reveals its language. Short ones look too much like English. */
const LONG_WORD = 8;
const CYRILLIC = /\p{sc=Cyrillic}/u;
/** Chinese and Korean words that ask a question, which the lists lack. */
const QUESTION_WORDS = "어디서 어디에서 뭐 내가 哪里 哪个 什么 怎么 为什么 如何 我们 那个 这个 时候".split(" ");

const LISTS = {
  english: () => ENGLISH,
  german: () => GERMAN,
  other: () => [...rus, ...zho, ...QUESTION_WORDS, ...jpn, ...kor],
};
const getStopWords = memoize((name: keyof typeof LISTS) => new Set(normalize(LISTS[name]().join(",")).split(",")));

/** German has stop words that are English terms ("bin", "die", "man"), so one of them alone decides nothing. */
export function detectLanguage(words: readonly string[]): Language {
  const count = (language: Language) => words.filter((word) => getStopWords(language).has(normalize(word))).length;
  const umlauts = words.some((word) => /[äöüß]/i.test(word)) ? 1 : 0;
  return count("german") + umlauts > Math.max(1 - umlauts, count("english")) ? "german" : "english";
}

export function isStopWord(word: string, language: Language): boolean {
  return getStopWords(/^[ -~’]+$/.test(word) ? language : "other").has(word.replaceAll("’", "'"));
}

/** Normalizing turns й into и, but the stemmer needs й to recognise an ending. */
const stemNormalizedRussian: Stemmer = (word) => normalize(stemRussian(word.replace(/(?<=[аеоуыюя])и/g, "й")));

/** The stemmers that may suit a word, likeliest first. */
export function listStemmers(word: string, language: Language): Stemmer[] {
  if (CYRILLIC.test(word)) return [stemNormalizedRussian];
  if (!/^[a-z]+$/.test(word)) return [];
  // The library is loaded at its first use.
  const stemAsGerman: Stemmer = (each) => stemGerman(each);
  if (language === "german") return [stemAsGerman, stemEnglish];
  return word.length >= LONG_WORD ? [stemEnglish, stemAsGerman] : [stemEnglish];
}
