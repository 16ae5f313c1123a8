/** Measures how similar two rules are, by their words and by which of those words are negated. */

/** Word stems. A negated stem starts with `!`. */
export type RuleTerms = ReadonlySet<string>;

const toWordSet = (list: string) => new Set(list.split(" "));
const STOP_WORDS = toWordSet(
  "a an the to of in on at for with by from and or is are be it its this that you your we our i me my please always ever " +
    "only just any all should must use using used prefer do here repo repository project codebase again directly than make sure",
);
const NEGATIONS = toWordSet("not never don't dont no avoid stop quit shouldn't mustn't rather over");
/** "Never commit without testing" and "test before committing" are one rule. */
const INVERSIONS = toWordSet("without before unless");
const WORD = /[\p{L}\p{N}_]+(?:['./+-][\p{L}\p{N}_]+)*\+*|[,;:—]|\.(?= )/gu;
/** "Force-push" is "force push". Options and file names keep their hyphens. */
const COMPOUND = /(?<!\S)(\p{L}{3,})-(?=\p{L}{3,}[,;:.!]?(?!\S))/gu;

function stem(word: string): string {
  if (word.length < 4) return word;
  const bare = word.replace(/(?<!s)s$/, "").replace(/(?<=...)(?:ing|ed|e)$/, "");
  return bare.replace(/(.)\1$/, "$1");
}

export function extractTerms(rule: string): RuleTerms {
  const terms = new Set<string>();
  let against = false;
  const plain = rule.toLowerCase().replaceAll("’", "'").replaceAll("instead of", "not");
  for (const [word] of plain.replace(COMPOUND, "$1 ").matchAll(WORD)) {
    if (/^[,;:.—]$|^instead$|^but$/.test(word)) against = false;
    else if (NEGATIONS.has(word)) against = true;
    else if (INVERSIONS.has(word)) against = !against;
    else if (!STOP_WORDS.has(word)) terms.add(`${against ? "!" : ""}${stem(word)}`);
  }
  return terms;
}

const isAgainst = (term: string) => term.startsWith("!");
const negate = (term: string) => (isAgainst(term) ? term.slice(1) : `!${term}`);

/** From 0, for rules that differ, to 1. */
export function measureSimilarity(a: RuleTerms, b: RuleTerms): number {
  const [small, large] = a.size <= b.size ? [a, b] : [b, a];
  let shared = 0;
  for (const term of small) {
    if (large.has(term)) shared += 1;
    else if (large.has(negate(term))) return 0;
  }
  if (shared === 0) return 0;
  const share = shared / (a.size + b.size - shared);
  if (shared < small.size) return share >= 0.65 ? share : 0;
  // "Use pnpm" is in "use pnpm, not npm", but "never commit" is not in "never commit secrets".
  const namesTheOther = () => [...large].every((term) => small.has(term) !== isAgainst(term));
  return share === 1 || (share >= 0.5 && (shared > 1 || namesTheOther())) ? share : 0;
}

export const toTermsKey = (terms: RuleTerms) => [...terms].sort().join(" ");

/** Caps the rules stored for each word. A common word says little, and checking all its rules would be quadratic. */
const PER_TERM = 40;

/** Stores values under rules, and finds them by a similar rule. */
export class SimilarityIndex<T> {
  readonly #exact = new Map<string, T[]>();
  readonly #byTerm = new Map<string, (readonly [RuleTerms, T])[]>();

  add(terms: RuleTerms, value: T): void {
    if (terms.size === 0) return;
    const same = this.#exact.get(toTermsKey(terms)) ?? [];
    same.push(value);
    this.#exact.set(toTermsKey(terms), same);
    for (const term of terms) {
      const filed = this.#byTerm.get(term) ?? [];
      if (filed.length < PER_TERM) filed.push([terms, value]);
      this.#byTerm.set(term, filed);
    }
  }

  findNearest(terms: RuleTerms, fits = (_: T) => true): T | undefined {
    let [best, found] = [0, this.#exact.get(toTermsKey(terms))?.find(fits)];
    if (found !== undefined) return found;
    for (const term of terms) {
      for (const [other, value] of this.#byTerm.get(term) ?? []) {
        const share = measureSimilarity(terms, other);
        if (share > best && fits(value)) [best, found] = [share, value];
      }
    }
    return found;
  }
}
