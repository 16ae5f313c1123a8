/** Drops the earlier versions of sessions from the vault. */
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { listRoots } from "../../agents/roots.ts";
import type { CommandContext } from "../../command/command-context.ts";
import { type Context, getVaultFolder } from "../../config/context.ts";
import { findSessionBackup } from "../../history/backups.ts";
import { getSourceKey, type Session } from "../../model/session.ts";
import { describeError, UserError } from "../../model/user-error.ts";
import { withLock } from "../../runtime/lock.ts";
import { locateFileBackups } from "../../sync/file-backups.ts";
import { syncOnce } from "../../sync/sync-once.ts";
import { dropFiles } from "../../vault/back-up.ts";
import { isFinished } from "../../vault/completeness.ts";
import { getSessionsFolder } from "../../vault/paths.ts";
import { findCurrentCopy, isIntactCopy, pruneCopies } from "../../vault/versions.ts";

/** A rewrite that has not been copied yet would leave the old text as the newest copy, which pruning keeps. */
export async function updateCopies({ context, index }: CommandContext): Promise<void> {
  const roots = listRoots(context.host, context.settings);
  const { backedUp } = await syncOnce(index, roots, { thorough: true, backup: { settings: context.settings.vault } });
  const [failure] = backedUp.failures;
  if (failure) throw new UserError(`${failure.path}: ${failure.reason}. Nothing was pruned.`);
}

function pruneSession(context: Context, session: Session): number {
  const path = findSessionBackup(context, session)?.path;
  if (path === undefined) return 0;
  return pruneCopies(path, (copies) => {
    const copy = session.kept ? findCurrentCopy(path, copies) : (copies.at(-1) ?? copies[0]);
    if (isFinished(copy) && isIntactCopy(path, copy)) return copy;
    throw new UserError(`The newest copy of ${session.id} is incomplete, so its earlier versions were not dropped.`);
  });
}

/** The backup of an edited file stays in the vault after the original is deleted, perhaps to remove a secret. */
function dropDeletedFileBackups(context: Context, session: Session): void {
  const root = listRoots(context.host, context.settings).find(
    ({ agent, path }) => agent === session.agent && path === session.root,
  );
  const folder = root && !session.kept ? locateFileBackups(root, getSourceKey(session)) : undefined;
  const kept = findSessionBackup(context, session)?.copies.flatMap(({ files }) => files.map(({ path }) => path)) ?? [];
  const deleted = kept.filter((path) => dirname(path) === folder && !existsSync(path));
  if (root && deleted.length > 0) dropFiles(root, deleted);
}

/** Returns the number of copies that were dropped. */
export async function pruneSessions(context: Context, sessions: readonly Session[]): Promise<number> {
  const vault = getVaultFolder(context);
  if (!sessions.some((session) => findSessionBackup(context, session))) return 0;
  try {
    return await withLock(getSessionsFolder(vault), () => {
      const pruned = sessions.reduce((sum, session) => sum + pruneSession(context, session), 0);
      for (const session of sessions) dropDeletedFileBackups(context, session);
      return pruned;
    });
  } catch (error) {
    throw error instanceof UserError ? error : new UserError(`Cannot write to ${vault}: ${describeError(error)}.`);
  }
}
