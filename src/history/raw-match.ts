/** Searches an agent's own records, which the index does not hold. */
import { maskRecords } from "../insights/raw-secrets.ts";
import type { Range } from "../model/normalize.ts";
import type { Session } from "../model/session.ts";
import { getErrorCode } from "../model/user-error.ts";
import type { History } from "../search/history.ts";
import type { RegexMatcher } from "../search/regex-matcher.ts";
import { findRequiredLiterals, mayRequireMask } from "../search/required-literals.ts";
import { streamRawRecords } from "./backups.ts";
import { WholeLineDecoder } from "./masked-raw.ts";

export type TextMatch = Readonly<{ text: string; range: Range }>;

/** The only characters outside ASCII that match a letter inside it when case is ignored. */
const LOOKALIKES = { k: "\u212a", s: "\u017f" };

/** Returns a test of whether bytes hold one of the literals. It reads them as Latin-1, which needs no decoding. */
function createLiteralTest(literals: readonly string[]): (blocks: Iterable<Buffer>) => boolean {
  const bytes = literals.map((literal) => Buffer.from(literal));
  const pattern = new RegExp(bytes.map((each) => each.toString("hex").replace(/../g, "\\x$&")).join("|"), "i");
  const overlap = Math.max(...bytes.map(({ length }) => length));
  const letters = literals.join("").toLowerCase();
  const lookalikes = Object.entries(LOOKALIKES).flatMap(([letter, other]) =>
    letters.includes(letter) ? Buffer.from(other).toString("latin1") : [],
  );
  const holds = (text: string) => pattern.test(text) || lookalikes.some((other) => text.includes(other));
  return (blocks) => {
    let tail = "";
    for (const block of blocks) {
      const text = block.toString("latin1");
      if (holds(text) || holds(tail + text.slice(0, overlap))) return true;
      tail = (tail + text.slice(-overlap)).slice(-overlap);
    }
    return false;
  };
}

/** Returns a function that finds the first line of a session's records that matches. */
export function createRawSearch({ context, masked }: History, matcher: RegexMatcher) {
  const literals = masked && mayRequireMask(matcher.pattern) ? null : findRequiredLiterals(matcher.pattern);
  const mayMatch = literals ? createLiteralTest(literals) : () => true;

  function searchLines(whole: string): TextMatch | undefined {
    if (whole === "") return undefined;
    const lines = (masked ? maskRecords(whole) : whole).replace(/\r?\n$/, "").split(/\r?\n/);
    const found = matcher.findRanges(lines, 1);
    const at = found.findIndex((ranges) => ranges.length > 0);
    const [text, range] = [lines[at], found[at]?.[0]];
    return text !== undefined && range ? { text, range } : undefined;
  }

  return (session: Session): TextMatch | undefined => {
    try {
      if (!mayMatch(streamRawRecords(context, session))) return undefined;
      const decoder = new WholeLineDecoder();
      for (const block of streamRawRecords(context, session)) {
        const found = searchLines(decoder.push(block));
        if (found) return found;
      }
      return searchLines(decoder.end());
    } catch (error) {
      if (getErrorCode(error) === "ENOENT") return undefined;
      throw error;
    }
  };
}
