import type { Session } from "../model/session.ts";
import type { Family } from "../search/catalog.ts";
import type { History } from "../search/history.ts";
import { subagentsOf } from "../search/subagents.ts";

/** Returns a session with the subagents below it. For a subagent, that is only part of its session tree. */
export function branchOf(history: History, session: Session): Family {
  return { session, members: [session, ...subagentsOf(history, session)] };
}
