/** The one rule for what an answer may hold. `History` applies it to every session and text that it gives out. */

import { type Context, vaultFolder } from "../config/context.ts";
import { isInFolder } from "../config/same-folder.ts";
import { qualifyId, type Session } from "../model/session.ts";
import { forgottenSessions } from "../vault/forgotten.ts";
import { expandExcluded } from "../vault/moves.ts";

type Judged = Pick<Session, "hidden" | "deleted" | "cwd" | "otherFolders"> &
  Partial<Pick<Session, "agent" | "id" | "forkedFrom">>;

/** `isUsual`: the command masks for a person too, because its result is made for sharing. */
export function shouldMask({ audience }: Context, isUsual = false): boolean {
  return audience?.redact ?? (isUsual || audience?.model !== undefined);
}

/** Tests whether a session is kept from the audience. It is undefined for a person, from whom nothing is kept. */
export function createWithholdTest(context: Context): ((session: Judged) => boolean) | undefined {
  const { audience, settings, host } = context;
  if (!audience?.model) return undefined;
  const { folder } = audience.model;
  const elsewhere = settings.vault.exclude.filter((excluded) => folder === null || !isInFolder(folder, excluded));
  const closed = expandExcluded(elsewhere, vaultFolder(context), host.home);
  const isClosed = (path: string | null) => path !== null && closed.some((excluded) => isInFolder(path, excluded));
  // A forgotten session is not in the catalog, which withholds the forks of all the others.
  let forgotten: ReadonlySet<string> | undefined;
  const isForgotten = (name: string) => {
    forgotten ??= new Set(forgottenSessions(vaultFolder(context)).map(({ agent, id }) => qualifyId(agent, id)));
    return forgotten.has(name);
  };
  let successors: ReadonlySet<string> | undefined;
  const continuesForgotten = (name: string) => {
    successors ??= new Set(forgottenSessions(vaultFolder(context)).flatMap((each) => each.successors ?? []));
    return successors.has(name);
  };
  return ({ hidden, deleted, cwd, otherFolders, agent, id, forkedFrom }) =>
    hidden === true ||
    deleted === true ||
    (Boolean(forkedFrom) && isForgotten(qualifyId(agent ?? "", forkedFrom ?? ""))) ||
    (id !== undefined && continuesForgotten(qualifyId(agent ?? "", id))) ||
    isClosed(cwd) ||
    otherFolders.some(isClosed);
}
