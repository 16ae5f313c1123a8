import type { Session } from "../model/session.ts";
import type { History } from "./history.ts";

/** Its subagents, and theirs. */
export function subagentsOf({ catalog }: History, session: Session): Session[] {
  const descends = (member: Session): boolean => {
    const parent = catalog.parentOf(member);
    return parent !== undefined && (parent.key === session.key || descends(parent));
  };
  return catalog.familyOf(session).members.filter(descends);
}
