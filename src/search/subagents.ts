import type { Session } from "../model/session.ts";
import type { History } from "./history.ts";

/** Its subagents, and theirs. */
export function listSubagents({ catalog }: History, session: Session): Session[] {
  const isDescendant = (member: Session): boolean => {
    const parent = catalog.getParent(member);
    return parent !== undefined && (parent.key === session.key || isDescendant(parent));
  };
  return catalog.getTree(session).members.filter(isDescendant);
}
