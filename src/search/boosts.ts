/** Factors other than text that raise or lower a session tree's score. */

import { listFragments } from "../model/event.ts";
import { normalize } from "../model/normalize.ts";
import type { Resumable } from "../model/resumable.ts";
import { DAY } from "../model/time-spec.ts";
import { CONVERSATION_KINDS } from "../store/text-kinds.ts";
import type { SessionTree } from "./catalog.ts";
import type { ResolvedQuery } from "./compiled-query.ts";
import { isAutomated } from "./filters.ts";
import { findOwnCalls } from "./own-calls.ts";

const THIS_PROJECT = 1.15;
const RECENCY = { most: 0.05, halfAfter: 14 * DAY };
const AUTOMATED = 0.6;
/** A session that can be read and resumed is the better answer, unless it matches far less well. */
const PROMPTS_ONLY = 0.7;

export function computeBoost({ session }: SessionTree, isHere: boolean, now: number): number {
  const recency = 1 + RECENCY.most / (1 + Math.max(0, now - session.modifiedAt) / RECENCY.halfAfter);
  const penalty = session.promptsOnly ? PROMPTS_ONLY : isAutomated(session) ? AUTOMATED : 1;
  return recency * (isHere ? THIS_PROJECT : 1) * penalty;
}

/**
 * Whether the session only searched `ah` for these words, or got them from it, without working on them. Its prompts and
 * replies then repeat the question and the answer, and often match better than the session that did the work.
 */
export function* isLookup(tree: SessionTree, { context, words }: ResolvedQuery): Resumable<boolean> {
  const { history, scanner } = context;
  const own = tree.members.map((session) => ({ session, ...findOwnCalls(history.index, session) }));
  if (own.every(({ calls }) => calls.length === 0)) return false;
  const hasMostWords = (part: "calls" | "results") => {
    const entries = own.flatMap((each) => each[part].map((entry) => history.texts.readEntry(each.session.row, entry)));
    const text = normalize(entries.flatMap((stored) => (stored ? listFragments(stored.entry) : [])).join("\n"));
    return 2 * words.filter((word) => text.includes(normalize(word.text))).length >= words.length;
  };
  const didNothingElse = own.every(({ session, calls }) => session.toolCalls <= calls.length);
  if (!hasMostWords("results") && !(didNothingElse && hasMostWords("calls"))) return false;
  let inOtherCalls = 0;
  for (const { matcher } of words) {
    const chunks = scanner.listChunks(matcher, tree).filter(({ ref }) => !CONVERSATION_KINDS.includes(ref.textKind));
    if ((yield* scanner.findInChunks(matcher, chunks))?.weight) inOtherCalls += 1;
  }
  return 2 * inOtherCalls < words.length;
}
