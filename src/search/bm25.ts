/** BM25F over the conversation: the title, the names of changed files, prompts and replies. */

import { groupBy } from "../model/group-by.ts";
import { setLruEntry } from "../model/lru.ts";
import { getOrCreate } from "../model/memoize.ts";
import { normalize } from "../model/normalize.ts";
import type { Session } from "../model/session.ts";
import { splitWords } from "../model/words.ts";
import { TEXT_KIND } from "../store/text-kinds.ts";
import { FIELD, FIELD_COUNT } from "../store/word-documents.ts";
import type { SessionTree } from "./catalog.ts";
import type { History } from "./history.ts";
import { findMaskedDocuments } from "./masked-words.ts";
import type { SearchScope } from "./scope.ts";

/** The words that stand for one term, such as the forms of a stem, and how much an occurrence of each counts. */
export type WordForms = ReadonlyMap<string, number>;

export type TermStatistics = Readonly<{
  /** The weighted number of occurrences in each session tree, by index. */
  frequencies: Float32Array;
  /** How many session trees contain it. Prompts-only sessions count as one, and only if no other tree has it. */
  holders: number;
}>;

type Project = Readonly<{ words: readonly string[]; places: readonly number[] }>;

const K1 = 1.2;
const B = 0.75;
const TITLE_WEIGHT = 3;
/** In the order of `FIELD`. */
const FIELD_WEIGHTS = [TITLE_WEIGHT, 2, 2, 1];
/** Rarity is computed as if this many more sessions lacked the word. Otherwise a small history has no rare words. */
const UNSEEN_TREES = 80;
/** The user did not type what a subagent was told, and did not see most of what it said. */
const SUBAGENT_WEIGHT = 0.5;
/** Added to each length and to the average, so that a few words more or less in a short text decide nothing. */
const LENGTH_SMOOTHING = 20;
const CACHED_TERMS = 48;

export function saturate(frequency: number): number {
  return (frequency * (K1 + 1)) / (frequency + K1);
}

const corpora = new WeakMap<readonly SessionTree[], Map<string, Corpus>>();

/** The session trees that are ranked together. Each is identified by its index in the list, called its place. */
export class Corpus {
  readonly trees: readonly SessionTree[];
  readonly allPlaces: readonly number[];
  readonly #history: History;
  /** Excludes prompts-only sessions, which are short and numerous and would distort average length and rarity. */
  readonly #wholeCount: number;
  /** By a session's row: the index of its session tree, or -1. */
  readonly #places: Int32Array;
  /** By a slot of the word index: what one occurrence counts, given its field's weight and length. */
  readonly #weights: Float32Array;
  /** The words of the names that the user gave. Those are in the vault, not in the index. */
  readonly #names: (readonly [place: number, words: readonly string[]])[] = [];
  readonly #terms = new Map<string, TermStatistics>();
  #projects: readonly Project[] | undefined;

  /** The list of trees is replaced when any of them changes, so it is a safe cache key. */
  static get(history: History, trees: readonly SessionTree[], scope: SearchScope): Corpus {
    const byScope = getOrCreate(corpora, trees, () => new Map());
    return getOrCreate(byScope, JSON.stringify(scope), () => new Corpus(history, trees, scope));
  }

  private constructor(history: History, trees: readonly SessionTree[], scope: SearchScope) {
    this.trees = trees;
    this.allPlaces = trees.map((_, place) => place);
    this.#history = history;
    this.#wholeCount = trees.filter(({ session }) => !session.promptsOnly).length;
    const { lengths } = history.texts.words;
    let rows = lengths.length / FIELD_COUNT;
    for (const { members } of trees) for (const { row } of members) rows = Math.max(rows, row + 1);
    this.#places = new Int32Array(Math.ceil(rows)).fill(-1);
    this.#weights = new Float32Array(this.#places.length * FIELD_COUNT);
    for (const [place, { session, members }] of trees.entries()) {
      for (const { row } of members) this.#places[row] = place;
      if (scope.title && history.isRenamed(session))
        this.#names.push([place, splitWords(session.title).map(({ word }) => word)]);
    }
    const fieldKinds = [TEXT_KIND.input, TEXT_KIND.user, TEXT_KIND.assistant];
    const isInScope = [scope.title, ...fieldKinds.map((textKind) => scope.textKinds.includes(textKind))];
    for (const field of Object.values(FIELD)) if (isInScope[field]) this.#weighField(field, lengths);
  }

  #weighField(field: number, lengths: Uint32Array): void {
    const getLength = ({ row }: Session) => lengths[row * FIELD_COUNT + field] ?? 0;
    const total = this.trees.reduce((sum, { session }) => sum + (session.promptsOnly ? 0 : getLength(session)), 0);
    const average = total / this.#wholeCount || 1;
    for (const { session, members } of this.trees) {
      const inSubagents = members.reduce((sum, member) => sum + getLength(member), -getLength(session));
      for (const member of members) {
        const isOwn = member === session;
        const length = isOwn ? getLength(session) : Math.max(inSubagents, average);
        const weight = isOwn || field === FIELD.files ? (FIELD_WEIGHTS[field] ?? 1) : SUBAGENT_WEIGHT;
        this.#weights[member.row * FIELD_COUNT + field] =
          weight / (1 - B + (B * (length + LENGTH_SMOOTHING)) / (average + LENGTH_SMOOTHING));
      }
    }
  }

  /** The indexes of the session trees whose project has this name, or this word in its name. */
  findByProjectName(word: string): number[] {
    this.#projects ??= this.#groupByProject();
    const wanted = normalize(word);
    return this.#projects.flatMap(({ words, places }) => (words.includes(wanted) ? places : []));
  }

  #groupByProject(): Project[] {
    const byFolder = groupBy(this.trees.keys(), (place) => this.trees[place]?.session.cwd);
    return [...byFolder.values()].map((places) => {
      const session = this.trees[places[0] ?? 0]?.session;
      const name = session ? this.#history.getProjectName(session) : "";
      return { places, words: [normalize(name), ...splitWords(name).map(({ word }) => word)] };
    });
  }

  /** The index of the session tree that a session's row belongs to, or -1. */
  findTreeIndex(row: number): number {
    return this.#places[row] ?? -1;
  }

  /** The inverse document frequency of a term that occurs in `holders` trees. */
  computeIdf(holders: number): number {
    const all = Math.max(holders, this.#wholeCount) + UNSEEN_TREES;
    return Math.log(1 + (all - holders + 0.5) / (holders + 1));
  }

  /** One normalized word, without its other forms. */
  countWord(word: string): TermStatistics {
    return this.countTerm(new Map([[word, 1]]));
  }

  countTerm(forms: WordForms): TermStatistics {
    const key = [...forms].join();
    const statistics = this.#terms.get(key) ?? this.#count(forms);
    setLruEntry(this.#terms, key, statistics, CACHED_TERMS);
    return statistics;
  }

  #count(forms: WordForms): TermStatistics {
    const { words } = this.#history.texts;
    const [slots, places, weights] = [words.slots, this.#places, this.#weights];
    const frequencies = new Float32Array(this.trees.length);
    let [holders, inPromptsOnly] = [0, 0];
    const add = (place: number, amount: number) => {
      if (frequencies[place] === 0 && amount > 0) {
        if (this.trees[place]?.session.promptsOnly) inPromptsOnly += 1;
        else holders += 1;
      }
      frequencies[place] = (frequencies[place] ?? 0) + amount;
    };
    for (const [word, weight] of forms) {
      const postings = words.readPostings(word);
      const masked = this.#history.masked ? findMaskedDocuments(this.#history, word, postings) : undefined;
      for (let i = 0; i < postings.length; i++) {
        const document = postings.getDocument(i);
        const slot = slots[document] ?? 0;
        const place = places[Math.floor(slot / FIELD_COUNT)] ?? -1;
        if (place >= 0 && !masked?.has(document)) add(place, weight * postings.getCount(i) * (weights[slot] ?? 0));
      }
      for (const [place, name] of this.#names) if (name.includes(word)) add(place, weight * TITLE_WEIGHT);
    }
    return { frequencies, holders: holders || Math.min(1, inPromptsOnly) };
  }
}
