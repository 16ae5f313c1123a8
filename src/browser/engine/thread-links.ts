/** Where a session came from, what came of it, and what it published. */
import type { Session } from "../../model/session.ts";
import type { History } from "../../search/history.ts";
import { listCommits, listPullRequests } from "../../search/published.ts";
import type { ThreadLink } from "../../view/protocol.ts";

export type LinkedSession = Omit<ThreadLink, "row"> & Readonly<{ session: Session }>;

/** Its origin first, then its successors from the oldest. Each opens where the work passed between the two. */
export function listLinkedSessions(history: History, session: Session): LinkedSession[] {
  const { threads } = history.catalog;
  const link = (origin: Session, next: Session): LinkedSession => {
    const [plan] = [...threads.findCarriedPlans(origin)].find(([, other]) => other === next) ?? [];
    const relation = threads.getRelation(next);
    if (origin === session) return { direction: 1, relation, session: next, step: next.ownFrom };
    const forkedAt = relation === "fork" && next.ownFrom > 0 ? next.ownFrom - 1 : null;
    return { direction: -1, relation, session: origin, step: plan ?? forkedAt };
  };
  const origin = threads.getOrigin(session);
  const successors = threads.listSuccessors(session).toSorted((a, b) => a.createdAt - b.createdAt);
  const links = [...(origin ? [link(origin, session)] : []), ...successors.map((next) => link(session, next))];
  return links.filter((each) => !each.session.subagent);
}

export function findPublished(history: History, members: readonly Session[]) {
  const pullRequests = listPullRequests(history.index, members).map((address) => history.mask(address));
  return { commits: listCommits(history.index, members), pullRequests };
}
