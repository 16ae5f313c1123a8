import type { Session } from "../model/session.ts";
import type { SessionTree } from "../search/catalog.ts";
import type { History } from "../search/history.ts";
import { listSubagents } from "../search/subagents.ts";

/** Returns a session with the subagents below it. For a subagent, that is only part of its session tree. */
export function getSubtree(history: History, session: Session): SessionTree {
  return { session, members: [session, ...listSubagents(history, session)] };
}
