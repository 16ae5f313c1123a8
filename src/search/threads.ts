/** Links the sessions that are one piece of work. */
import { groupBy } from "../model/group-by.ts";
import { qualifyId, type Session } from "../model/session.ts";
import { getFirstPromptTime } from "../store/calls.ts";
import type { Index } from "../store/database.ts";
import { type LinkRow, listAllLinks } from "../store/links.ts";
import { namePackageFolder } from "../vault/handoffs.ts";

/** The session that another came from. `plan` is the entry there that proposed the plan which was carried over. */
type Origin = Readonly<{ session: Session; relation: Relation; plan?: number }>;

/** How a session came from its origin. `continuation` covers copies, imports and summaries. */
export const RELATIONS = ["fork", "plan", "handoff", "move", "continuation"] as const;
export type Relation = (typeof RELATIONS)[number];

/** The last rows of one session and the first of the next are written at about the same time, in either order. */
const OVERLAP_MS = 5000;

function findPlanOrigins(index: Index, byRow: ReadonlyMap<number, Session>): [Session, Origin][] {
  const carried = listAllLinks(index, "plan-carried");
  const proposed = groupBy(carried.length > 0 ? listAllLinks(index, "plan-proposed") : [], ([, , value]) => value);
  return carried.flatMap(([row, entry, value]): [Session, Origin][] => {
    const session = byRow.get(row);
    if (!session || entry < session.ownFrom) return [];
    const isBefore = (other: Session) =>
      other !== session && other.root === session.root && other.createdAt <= session.createdAt;
    const candidates = (proposed.get(value) ?? []).flatMap(([source, plan]) => {
      const other = byRow.get(source);
      return other && plan >= other.ownFrom && isBefore(other)
        ? { session: other, relation: "plan" as const, plan }
        : [];
    });
    // Unrelated plans can open alike, so the session must have ended just then, or at least have run in the same folder.
    const measureGap = ({ session: other }: Origin) => Math.abs(session.createdAt - other.modifiedAt);
    const [nearest] = candidates
      .filter((origin) => origin.session.cwd === session.cwd || measureGap(origin) < OVERLAP_MS)
      .sort((a, b) => measureGap(a) - measureGap(b));
    return nearest ? [[session, nearest]] : [];
  });
}

function findOrigins(index: Index, sessions: readonly Session[]): Map<Session, Origin> {
  const byRow = new Map(sessions.map((session) => [session.row, session]));
  const origins = new Map<Session, Origin>(findPlanOrigins(index, byRow));
  const link = (session: Session | undefined, origin: Session | undefined, relation: Relation) => {
    if (session && origin && origin !== session && origins.get(session)?.session !== origin)
      origins.set(session, { session: origin, relation });
  };
  const byId = new Map(sessions.map((session) => [qualifyId(session.agent, session.id), session]));
  for (const [row, , id] of listAllLinks(index, "origin")) link(byRow.get(row), byId.get(id), "continuation");
  const handoffs = listAllLinks(index, "handoff");
  const byFolder = new Map(handoffs.length > 0 ? sessions.map((each) => [namePackageFolder(each.key), each]) : []);
  for (const [row, , folder] of handoffs) link(byRow.get(row), byFolder.get(folder), "handoff");
  // If the session that was copied is gone, the newest one that it came from stands in for it.
  const getAge = ([, , id]: LinkRow) => byId.get(id)?.createdAt ?? 0;
  const ancestors = listAllLinks(index, "copy-ancestor").sort((a, b) => getAge(a) - getAge(b));
  for (const [row, , id] of [...ancestors, ...listAllLinks(index, "copy")])
    link(byRow.get(row), byId.get(id), "continuation");
  // A fork inherits its original's other links, so this one wins.
  for (const session of sessions)
    if (session.forkedFrom !== null) link(session, byId.get(qualifyId(session.agent, session.forkedFrom)), "fork");
  return origins;
}

export class Threads {
  readonly #index: Index;
  readonly #origins: Map<Session, Origin>;
  readonly #successors: Map<Session | undefined, Session[]>;

  constructor(index: Index, sessions: readonly Session[]) {
    this.#index = index;
    this.#origins = findOrigins(index, sessions);
    // Damaged files can refer to each other. The sessions are newest first, so a cycle is broken at its oldest.
    const visited = new Set<Session>();
    for (const start of sessions.toReversed()) {
      const path = new Set<Session>();
      let at: Session | undefined = start;
      for (; at && !visited.has(at); at = this.getOrigin(at)) {
        visited.add(at);
        path.add(at);
      }
      if (at && path.has(at)) this.#origins.delete(at);
    }
    this.#successors = groupBy([...this.#origins.keys()], (session) => this.getOrigin(session));
  }

  getOrigin(session: Session): Session | undefined {
    return this.#origins.get(session)?.session;
  }

  listSuccessors(session: Session): readonly Session[] {
    return this.#successors.get(session) ?? [];
  }

  getRelation(session: Session): Relation {
    const origin = this.#origins.get(session);
    if (origin && origin.relation !== "plan" && session.forkedFrom !== null)
      return origin.session.agent === session.agent ? "fork" : "move";
    return origin?.relation ?? "continuation";
  }

  findFirst(session: Session): Session {
    let first = session;
    for (let origin = this.getOrigin(first); origin; origin = this.getOrigin(first)) first = origin;
    return first;
  }

  /** The id of the first session. If that is gone, its forks still name it. */
  getThreadId(session: Session): string {
    const first = this.findFirst(session);
    return first.forkedFrom ?? first.id;
  }

  /** The session that continued the work from this one's end, as opposed to one that branched off earlier. */
  findContinuation(session: Session): Session | undefined {
    return this.listSuccessors(session)
      .filter(({ subagent, entryCount, ownFrom }) => !subagent && entryCount > ownFrom)
      .find((next) => (getFirstPromptTime(this.#index, next) ?? next.createdAt) >= session.modifiedAt - OVERLAP_MS);
  }

  /** For each entry whose plan was carried over, the session that got it. */
  findCarriedPlans(session: Session): Map<number, Session> {
    const carried = new Map<number, Session>();
    for (const next of this.listSuccessors(session)) {
      const plan = this.#origins.get(next)?.plan;
      if (plan !== undefined) carried.set(plan, next);
    }
    return carried;
  }
}
