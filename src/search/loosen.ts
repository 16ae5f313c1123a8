/** With no exact match: looser forms of a query, each a step further than the one before. */

import type { Steps } from "../model/pausing.ts";
import type { Family } from "./catalog.ts";
import type { History } from "./history.ts";
import type { Query, Term, TextTerm } from "./query.ts";
import { Search } from "./search.ts";
import type { Vocabulary } from "./vocabulary.ts";
import { partsOf, stemOf } from "./word-forms.ts";

type Clauses = Query["clauses"];
export type Looser = Readonly<{ clauses: Clauses; within: Query["within"]; explanation: string }>;
export type Ground = Readonly<{ history: History; families: readonly Family[]; vocabulary: Vocabulary; now: number }>;

/** A stem that cuts off more is a wilder guess than another spelling: "acces" for "accesibility". */
const LONGEST_ENDING = 4;
const TRIED_SPELLINGS = 3;
const MAX_WORDS = 40;

/** The one word or phrase of a clause, if it may be loosened. */
export function looseTermOf([term, ...others]: readonly Term[]): TextTerm | null {
  return term?.type === "text" && !term.exact && !term.negated && others.length === 0 ? term : null;
}

const quoted = (texts: readonly string[]) => texts.map((text) => `"${text}"`).join(", ");

class Loosening {
  readonly #within: Query["within"];
  readonly #ground: Ground;
  /** The clauses that stay as they are. */
  readonly #fixed: Clauses;

  constructor(query: Query, ground: Ground) {
    this.#within = query.within;
    this.#ground = ground;
    this.#fixed = query.clauses.filter((clause) => !looseTermOf(clause));
  }

  with(words: readonly string[], explanation = ""): Looser {
    const loose = words.map((text): Term[] => [{ type: "text", text, exact: false, negated: false }]);
    return { clauses: [...this.#fixed, ...loose], within: this.#within, explanation };
  }

  #search(words: readonly string[]): Search {
    return new Search(this.with(words), this.#ground.history, this.#ground.now);
  }

  *finds(words: readonly string[]): Steps<boolean> {
    const search = this.#search(words);
    for (const family of this.#ground.families) if (yield* search.advance(family)) return true;
    return false;
  }

  /** Each word that is nowhere, replaced by the likeliest spelling that is somewhere. */
  *respelt(words: readonly string[]): Steps<string[]> {
    const respelt: string[] = [];
    for (const word of words) {
      const missing = words.length === 1 || !(yield* this.finds([word]));
      let better: string | undefined;
      for (const spelling of missing
        ? (yield* this.#ground.vocabulary.corrections(word)).slice(0, TRIED_SPELLINGS)
        : []) {
        if (!better && (yield* this.finds([spelling]))) better = spelling;
      }
      respelt.push(better ?? word);
    }
    return respelt;
  }

  /** The most of the words, and over half of them, that one family holds. */
  *most(words: readonly string[]): Steps<string[]> {
    const { scanner, words: probes } = this.#search(words);
    const fixed = this.#search([]);
    const loose = probes.slice(-words.length);
    const hopes = this.#ground.families
      .map((family) => ({ family, possible: loose.filter((probe) => scanner.mayHold(probe, family)) }))
      .sort((a, b) => b.possible.length - a.possible.length);
    let best: string[] = [];
    for (const { family, possible } of hopes) {
      const toBeat = Math.max(best.length, Math.floor(words.length / 2));
      if (possible.length <= toBeat || best.length === words.length - 1) break;
      if (!(yield* fixed.advance(family))) continue;
      const held: string[] = [];
      for (const [i, probe] of possible.entries()) {
        if (held.length + possible.length - i <= toBeat) break;
        if (yield* scanner.holds(probe, family)) held.push(probe.text);
      }
      if (held.length > toBeat) best = held;
    }
    return best;
  }
}

function changed(from: readonly string[], to: readonly string[]): string {
  const differs = (_: string, i: number) => from[i] !== to[i];
  return `No ${quoted(from.filter(differs))}. Showing ${quoted(to.filter(differs))}.`;
}

/** The first looser form that finds something. */
export function* loosen(query: Query, ground: Ground): Steps<Looser | null> {
  const typed = query.clauses.flatMap((clause) => looseTermOf(clause)?.text ?? []);
  const words = [...new Set(typed.flatMap((text) => text.split(/\s+/)))].filter(Boolean).slice(0, MAX_WORDS);
  if (words.length === 0) return null;
  const loosening = new Loosening(query, ground);
  if (typed.some((text) => /\s/.test(text)) && (yield* loosening.finds(words))) {
    return loosening.with(words, "No such phrase. Showing sessions with all of its words.");
  }
  const helps = function* (form: readonly string[]): Steps<boolean> {
    return form.some((word, i) => word !== words[i]) && (yield* loosening.finds(form));
  };
  const showing = (form: readonly string[]) => loosening.with(form, changed(words, form));
  const nearStems = words.map((word) => (word.length - stemOf(word).length <= LONGEST_ENDING ? stemOf(word) : word));
  if (yield* helps(nearStems)) return showing(nearStems);
  const respelt = yield* loosening.respelt(words);
  const tried = new Set([nearStems.join(" ")]);
  for (const form of [respelt, words.map(stemOf), respelt.map(stemOf)]) {
    if (!tried.has(form.join(" ")) && (yield* helps(form))) return showing(form);
    tried.add(form.join(" "));
  }
  const parts = [...new Set(words.flatMap(partsOf))].slice(0, MAX_WORDS);
  if (words.some((word) => !parts.includes(word)) && (yield* loosening.finds(parts))) {
    const [split, added] = [
      words.filter((word) => !parts.includes(word)),
      parts.filter((part) => !words.includes(part)),
    ];
    return loosening.with(parts, `No ${quoted(split)}. Showing ${quoted(added.length > 0 ? added : parts)}.`);
  }
  const most = words.length > 2 ? yield* loosening.most(words) : [];
  if (most.length === 0) return null;
  const left = words.filter((word) => !most.includes(word));
  return loosening.with(
    most,
    `Showing sessions with ${most.length} of the ${words.length} words, without ${quoted(left)}.`,
  );
}
