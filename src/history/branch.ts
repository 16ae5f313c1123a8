import type { Session } from "../model/session.ts";
import type { Family } from "../search/catalog.ts";
import type { History } from "../search/history.ts";
import { subagentsOf } from "../search/subagents.ts";

/** A session and the subagents below it. For a subagent that is only a branch of its family. */
export function branchOf(history: History, session: Session): Family {
  return { session, members: [session, ...subagentsOf(history, session)] };
}
