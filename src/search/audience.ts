/** Decides what output may contain. `History` applies this to every session and text that it returns. */

import { type Context, getVaultFolder } from "../config/context.ts";
import { isInFolder } from "../config/same-folder.ts";
import { qualifyId, type Session } from "../model/session.ts";
import type { Index } from "../store/database.ts";
import { listCopiedIds } from "../store/links.ts";
import { readForgottenSessions } from "../vault/forgotten.ts";
import { readSessionMarks } from "../vault/marks.ts";
import { expandExcluded } from "../vault/moves.ts";

type WithholdFields = Pick<Session, "hidden" | "deleted" | "cwd" | "otherFolders"> &
  Partial<Pick<Session, "agent" | "id" | "row" | "forkedFrom">>;

/** Whether a session's key names the session with this qualified id. */
function isKeyOf(key: string, id: string): boolean {
  const [agent = "", , source = ""] = key.split("\n");
  return qualifyId(agent, source) === id || (!id.includes(":") && source.includes(id));
}

/** `isUsual` means that the command also masks for a person, because its output is meant for sharing. */
export function shouldMask({ audience }: Context, isUsual = false): boolean {
  return audience?.redact ?? (isUsual || audience?.model !== undefined);
}

/** Returns a test of whether a session is withheld from the audience, or undefined for a person, who sees all. */
export function createWithholdTest(
  context: Context,
  index?: Index,
): ((session: WithholdFields) => boolean) | undefined {
  const { audience, settings, host } = context;
  if (!audience?.model) return undefined;
  const { folder } = audience.model;
  const elsewhere = settings.vault.exclude.filter((excluded) => folder === null || !isInFolder(folder, excluded));
  const closed = expandExcluded(elsewhere, getVaultFolder(context), host.home);
  const isExcluded = (path: string | null) => path !== null && closed.some((excluded) => isInFolder(path, excluded));
  // The catalog withholds the forks and copies of withheld sessions, but it does not contain forgotten ones.
  let forgotten: ReadonlySet<string> | undefined;
  const getForgotten = () => {
    forgotten ??= new Set(readForgottenSessions(getVaultFolder(context)).map(({ agent, id }) => qualifyId(agent, id)));
    return forgotten;
  };
  const isForgotten = (name: string) => getForgotten().has(name);
  let successors: ReadonlySet<string> | undefined;
  const continuesForgotten = (name: string) => {
    successors ??= new Set(readForgottenSessions(getVaultFolder(context)).flatMap((each) => each.successors ?? []));
    return successors.has(name);
  };
  let hiddenKeys: readonly string[] | undefined;
  const copiesWithheld = (row: number) => {
    hiddenKeys ??= [...readSessionMarks(getVaultFolder(context))].flatMap(([key, { hidden }]) => (hidden ? key : []));
    const ids = index && hiddenKeys.length + getForgotten().size > 0 ? listCopiedIds(index, row) : [];
    // A hidden origin may have left the index too. Its mark remains, under a key that holds its id.
    return ids.some((id) => isForgotten(id) || hiddenKeys?.some((key) => isKeyOf(key, id)));
  };
  return ({ hidden, deleted, cwd, otherFolders, agent, id, row, forkedFrom }) =>
    hidden === true ||
    deleted === true ||
    (Boolean(forkedFrom) && isForgotten(qualifyId(agent ?? "", forkedFrom ?? ""))) ||
    (id !== undefined && continuesForgotten(qualifyId(agent ?? "", id))) ||
    (row !== undefined && copiesWithheld(row)) ||
    isExcluded(cwd) ||
    otherFolders.some(isExcluded);
}
