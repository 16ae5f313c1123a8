/** Sessions whose title or project is like the query's words, without holding them. */
import Fuse from "fuse.js";
import { fold } from "../model/fold.ts";
import type { Steps } from "../model/pausing.ts";
import type { Family } from "./catalog.ts";
import type { Ground } from "./loosen.ts";
import { looseTermOf } from "./loosen.ts";
import type { Query } from "./query.ts";
import { Search } from "./search.ts";

/** Fuse's time follows the length of the text, so it sees only the likeliest titles. */
const MAX_CANDIDATES = 200;
const MAX_SHOWN = 20;
/** A shorter word is like too many others, so it must be there as typed. */
const SHORTEST_FUZZY = 4;
const FUSE_OPTIONS = { threshold: 0.25, ignoreLocation: true, ignoreFieldNorm: true, isCaseSensitive: true };

const labels = new WeakMap<Family, string>();

function pairsOf(word: string): string[] {
  return Array.from({ length: word.length - 1 }, (_, i) => word.slice(i, i + 2));
}

/** The share of its letter pairs that the label has, for the word that fares worst. */
function overlap(label: string, words: readonly (readonly [word: string, pairs: string[]])[]): number {
  let worst = 1;
  for (const [word, pairs] of words) {
    if (word.length < SHORTEST_FUZZY) worst = label.includes(word) ? worst : 0;
    else worst = Math.min(worst, pairs.filter((pair) => label.includes(pair)).length / pairs.length);
  }
  return worst;
}

export function* similarTo(
  query: Query,
  { history, families, now }: Ground,
  shown: ReadonlySet<Family>,
): Steps<Family[]> {
  const words = query.clauses.flatMap((clause) => fold(looseTermOf(clause)?.text ?? "") || []);
  if (query.within.length > 0 || !words.some((word) => word.length >= SHORTEST_FUZZY)) return [];
  const paired = words.map((word) => [word, pairsOf(word)] as const);
  const likely: { family: Family; label: string; share: number }[] = [];
  for (const family of families) {
    if (shown.has(family)) continue;
    const label = labels.get(family) ?? fold(`${family.session.title} ${history.projectOf(family.session)}`);
    labels.set(family, label);
    const share = overlap(label, paired);
    if (share >= 0.5) likely.push({ family, label, share });
    yield;
  }

  const rest = new Search(
    { clauses: query.clauses.filter((clause) => !looseTermOf(clause)), within: [] },
    history,
    now,
  );
  let candidates: { family: Family; label: string; score: number }[] = [];
  for (const { family, label } of likely.sort((a, b) => b.share - a.share)) {
    if (candidates.length < MAX_CANDIDATES && (yield* rest.advance(family)))
      candidates.push({ family, label, score: 0 });
  }
  for (const word of words.filter(({ length }) => length >= SHORTEST_FUZZY)) {
    const results = new Fuse(candidates, { ...FUSE_OPTIONS, keys: ["label"], includeScore: true }).search(word);
    candidates = results.map(({ item, score = 0 }) => ({ ...item, score: item.score + score }));
    yield;
  }
  candidates.sort((a, b) => a.score - b.score || b.family.session.modifiedAt - a.family.session.modifiedAt);
  return candidates.slice(0, MAX_SHOWN).map(({ family }) => family);
}
