import type { Session } from "../model/session.ts";
import { UserError } from "../model/user-error.ts";
import { History } from "../search/history.ts";

/** A session that is kept from models goes to one only if the person names it. `command` would name it. */
export function refuseWithheldNewest({ context, index }: History, session: Session, command: string): void {
  const { catalog } = new History({ ...context, audience: { model: { folder: session.cwd } } }, index);
  if (catalog.findByRows([session.row]).length === 0)
    throw new UserError(`The newest session is kept from agents. To hand it over, name it: ${command}`);
}
