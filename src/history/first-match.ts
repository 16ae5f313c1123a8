import type { Kind } from "../model/event.ts";
import { collapseWhitespace } from "../model/safe-text.ts";
import type { Session } from "../model/session.ts";
import { Occurrences } from "../search/occurrences.ts";
import { RegexMatcher } from "../search/regex-matcher.ts";
import { createRawSearch, type TextMatch } from "./raw-match.ts";
import type { SessionTask } from "./session-tasks.ts";
import { createSnippet } from "./snippet.ts";

const MATCHED_LENGTH = 100;

/** With `raw`, the agent's own records are searched. */
type MatchQuery = Readonly<{ pattern: string; kinds?: readonly Kind[]; raw?: boolean }>;

function formatMatch({ text, range }: TextMatch): string {
  // A slice would keep the whole text that it was cut from in memory.
  return Buffer.from(collapseWhitespace(createSnippet(text, range, MATCHED_LENGTH).text)).toString();
}

/** The text around a session's first match of a regular expression, or null. */
export const FIRST_MATCH: SessionTask<MatchQuery, string | null> = {
  name: "first match",
  prepare(history, { pattern, kinds, raw }, sessions) {
    const matcher = new RegexMatcher(pattern);
    const occurrences = raw ? undefined : new Occurrences(history.texts, matcher, kinds);
    occurrences?.skipCopiesAmong(sessions);
    const find = occurrences ? (session: Session) => occurrences.findFirst(session) : createRawSearch(history, matcher);
    return (session) => {
      const found = find(session);
      return found ? formatMatch(found) : null;
    };
  },
};
