import { createContext, Script } from "node:vm";
import type { Range } from "../model/normalize.ts";
import { getErrorCode, UserError } from "../model/user-error.ts";
import { NO_REQUIREMENT, type RequiredNgrams } from "../store/bloom-filter.ts";
import { compilePattern } from "./pattern.ts";
import { findRequiredNgrams, mayRequireMask } from "./required-literals.ts";

/** A pattern starts with this time budget, and gains more for each character that it searches. */
const ALLOWANCE_MS = 2000;
const MS_PER_CHARACTER = 0.005;
/** A pattern takes linear time if it has no alternation, and its only repeats are a character's, a small fixed number of times. */
const MAY_BACKTRACK = /(?<!\\)(?:\\\\)*(?:[*+?|]|\)\{|\{(?!\d\d?\}))/;

let watchdog: { script: Script; sandbox: { work?: () => void } } | undefined;

/** Only a script's timeout can interrupt a regular expression on its own thread. */
function interruptAfter(timeout: number, work: () => void): void {
  watchdog ??= { script: new Script("work()"), sandbox: createContext({}) };
  watchdog.sandbox.work = work;
  watchdog.script.runInContext(watchdog.sandbox, { timeout: Math.ceil(timeout) });
}

/** A user's regular expression, run under a time limit. */
export class RegexMatcher {
  readonly #source: string;
  readonly pattern: RegExp;
  readonly #guarded: boolean;
  #allowance = ALLOWANCE_MS;

  constructor(source: string) {
    this.#source = source;
    this.pattern = compilePattern(source);
    this.#guarded = MAY_BACKTRACK.test(this.pattern.source);
  }

  /** What stored text must hold to match, where it is searched `masked` or as it is. */
  findNeed(masked: boolean): RequiredNgrams {
    return masked && mayRequireMask(this.pattern) ? NO_REQUIREMENT : findRequiredNgrams(this.pattern);
  }

  /** For each text, where it matches; at most `limit` places in all. */
  findRanges(texts: readonly string[], limit = Number.POSITIVE_INFINITY): Range[][] {
    let found: Range[][] = [];
    this.#run(texts, () => {
      let left = limit;
      found = texts.map((text) => {
        const ranges = this.#search(text, left);
        left -= ranges.length;
        return ranges;
      });
    });
    return found;
  }

  /** Like `findRanges`, but with at most `limit` places in each text. */
  findRangesInEach(texts: readonly string[], limit: number): Range[][] {
    let found: Range[][] = [];
    this.#run(texts, () => {
      found = texts.map((text) => this.#search(text, limit));
    });
    return found;
  }

  #search(text: string, limit: number): Range[] {
    const ranges: Range[] = [];
    // Most texts have no match, and `matchAll` copies the pattern.
    if (limit <= 0 || text.search(this.pattern) < 0) return ranges;
    for (const match of text.matchAll(this.pattern))
      if (ranges.push([match.index, match.index + match[0].length]) >= limit) break;
    return ranges;
  }

  #run(texts: readonly string[], work: () => void): void {
    const earned = texts.reduce((sum, text) => sum + text.length * MS_PER_CHARACTER, 0);
    const timeout = Math.max(1, this.#allowance) + earned;
    try {
      if (!this.#guarded) work();
      else {
        interruptAfter(timeout, () => {
          const start = performance.now();
          work();
          this.#allowance = Math.min(ALLOWANCE_MS, timeout - (performance.now() - start));
        });
      }
    } catch (error) {
      if (getErrorCode(error) !== "ERR_SCRIPT_EXECUTION_TIMEOUT" && !(error instanceof RangeError)) throw error;
      throw new UserError(
        `The regex '${this.#source}' takes too long and was stopped. Avoid a repeat inside a repeat, as in (a+)+.`,
      );
    }
  }
}
