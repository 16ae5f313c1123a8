/** Where a session came from, what came of it, and what it published. */
import type { Session } from "../../model/session.ts";
import type { History } from "../../search/history.ts";
import { listCommits, listPullRequests } from "../../search/published.ts";
import { listLinks } from "../../store/links.ts";
import type { Relation, ThreadLink } from "../../view/protocol.ts";

export type LinkedSession = Omit<ThreadLink, "row"> & Readonly<{ session: Session }>;

function findRelation({ index }: History, origin: Session, next: Session, hasPlan: boolean): Relation {
  if (hasPlan) return "plan";
  if (next.forkedFrom !== null) return next.agent === origin.agent ? "fork" : "move";
  return listLinks(index, next, "handoff").length > 0 ? "handoff" : "continuation";
}

/** Its origin first, then its successors from the oldest. Each opens where the work passed between the two. */
export function listLinkedSessions(history: History, session: Session): LinkedSession[] {
  const { threads } = history.catalog;
  const link = (origin: Session, next: Session): LinkedSession => {
    const [plan] = [...threads.findCarriedPlans(origin)].find(([, other]) => other === next) ?? [];
    const relation = findRelation(history, origin, next, plan !== undefined);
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
