/** Puts the listed sessions of each thread under one row. */

import type { Session } from "../../model/session.ts";
import type { RankedMatch } from "../../search/ranking.ts";
import type { Threads } from "../../search/threads.ts";
import type { ThreadPlace } from "../../view/protocol.ts";

/** A row of the list, and the sessions that are folded into it. */
export type Fold = Readonly<{ head: RankedMatch; thread: string | null; members: RankedMatch[] }>;

/** Null for a session that stands alone. Ids can repeat between profiles, so the first session's key names a thread. */
function identifyThread(threads: Threads, session: Session): string | null {
  const first = threads.findFirst(session);
  if (first.forkedFrom !== null) return `${first.root}\n${first.forkedFrom}`;
  return threads.listSuccessors(first).length > 0 ? first.key : null;
}

/**
 * A thread's first match gets its row. A session that `standsOut` always has its own row, and takes in the others only
 * if none of them is newer.
 */
export function foldThreads(
  matches: readonly RankedMatch[],
  threads: Threads,
  standsOut: (match: RankedMatch) => boolean,
): Fold[] {
  const folds: Fold[] = [];
  const open = new Map<string, Fold>();
  for (const match of matches) {
    const thread = identifyThread(threads, match.tree.session);
    const earlier = thread === null ? undefined : open.get(thread);
    const replaces =
      !earlier || (standsOut(earlier.head) && earlier.members.length === 0 && match.place < earlier.head.place);
    if (earlier && !replaces && !standsOut(match)) earlier.members.push(match);
    else {
      const fold = { head: match, thread, members: [] };
      folds.push(fold);
      if (thread !== null && replaces) open.set(thread, fold);
    }
  }
  return folds;
}

/**
 * Orders a fold's members as a tree below its head: first what came of the head, then the sessions that it came from,
 * nearest first, each with what else came of it.
 */
export function arrangeMembers({ head, members }: Fold, threads: Threads): [RankedMatch, ThreadPlace][] {
  const waiting = new Map(members.map((match) => [match.tree.session, match]));
  const placed: [RankedMatch, ThreadPlace][] = [];
  const visit = (session: Session, place: ThreadPlace, skipped?: Session) => {
    const match = waiting.get(session);
    if (match) placed.push([match, place]);
    waiting.delete(session);
    // A chain without branches stays on one level, or a long one would run off the screen.
    const successors = threads.listSuccessors(session).filter((next) => next !== skipped);
    const isChain = !skipped && successors.length === 1 && threads.getRelation(successors[0] ?? session) !== "fork";
    const depth = place.depth + (match && !isChain ? 1 : 0);
    for (const next of successors) {
      const relation = threads.getRelation(next);
      visit(next, { relation: relation === "plan" ? "carried out" : relation, depth });
    }
  };
  let below = head.tree.session;
  visit(below, { relation: "", depth: 0 });
  for (let origin = threads.getOrigin(below); origin; origin = threads.getOrigin(below)) {
    visit(origin, { relation: threads.getRelation(below) === "plan" ? "plan" : "origin", depth: 0 }, below);
    below = origin;
  }
  // These are forks of an original that is gone.
  for (const match of waiting.values()) placed.push([match, { relation: "fork", depth: 0 }]);
  return placed;
}
