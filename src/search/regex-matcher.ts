import { createContext, Script } from "node:vm";
import type { Range } from "../model/normalize.ts";
import { getErrorCode, UserError } from "../model/user-error.ts";
import type { RequiredNgrams } from "../store/bloom-filter.ts";
import { compilePattern } from "./pattern.ts";
import { findRequiredNgrams } from "./required-literals.ts";

/** A pattern starts with this time budget, and gains more for each character that it searches. */
const ALLOWANCE_MS = 2000;
const MS_PER_CHARACTER = 0.005;
/** A pattern without a quantifier or an alternation cannot backtrack. */
const MAY_BACKTRACK = /(?<!\\)(?:\\\\)*[*+?{|]/;

let watchdog: { script: Script; sandbox: { work?: () => void } } | undefined;

/** Only a script's timeout can interrupt a regular expression on its own thread. */
function interruptAfter(timeout: number, work: () => void): void {
  watchdog ??= { script: new Script("work()"), sandbox: createContext({}) };
  watchdog.sandbox.work = work;
  watchdog.script.runInContext(watchdog.sandbox, { timeout: Math.ceil(timeout) });
}

/** A user's regular expression, run under a time limit. */
export class RegexMatcher {
  readonly need: RequiredNgrams;
  readonly #source: string;
  readonly #pattern: RegExp;
  readonly #guarded: boolean;
  #allowance = ALLOWANCE_MS;

  constructor(source: string) {
    this.#source = source;
    this.#pattern = compilePattern(source);
    this.#guarded = MAY_BACKTRACK.test(this.#pattern.source);
    this.need = findRequiredNgrams(this.#pattern);
  }

  /** For each text, where it matches; at most `limit` places in all. */
  findRanges(texts: readonly string[], limit = Number.POSITIVE_INFINITY): Range[][] {
    const found = texts.map((): Range[] => []);
    this.#run(texts, () => {
      let left = limit;
      for (const [i, text] of texts.entries()) {
        for (const match of text.matchAll(this.#pattern)) {
          if (left-- <= 0) return;
          found[i]?.push([match.index, match.index + match[0].length]);
          if (left === 0) return;
        }
      }
    });
    return found;
  }

  /** For each text, where it first matches. */
  findFirstRanges(texts: readonly string[]): (Range | null)[] {
    let found: (Range | null)[] = [];
    this.#run(texts, () => {
      found = texts.map((text) => {
        this.#pattern.lastIndex = 0;
        const match = this.#pattern.exec(text);
        this.#pattern.lastIndex = 0;
        return match && [match.index, match.index + match[0].length];
      });
    });
    return found;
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
