/** Restores a session from its backup copies in the vault. */

import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, relative, resolve } from "node:path";
import type { RestorePlan } from "../agents/agent.ts";
import { findCurrentRoot, getAgent } from "../agents/roots.ts";
import { TrackedFs } from "../agents/shared/tracked-fs.ts";
import type { Context } from "../config/context.ts";
import { resolveExistingLinks } from "../config/real-path.ts";
import { attempt } from "../model/attempt.ts";
import { isWithin, replaceFolder } from "../model/paths.ts";
import { getSourceKey, type Session, toSessionKey } from "../model/session.ts";
import { describeError, getErrorCode, UserError } from "../model/user-error.ts";
import type { History } from "../search/history.ts";
import { isFolder } from "../system/is-folder.ts";
import { sendRequest } from "../system/run.ts";
import { isComplete, isFinished } from "../vault/completeness.ts";
import { readBackupBytes } from "../vault/content.ts";
import { type BackupCopy, mapPaths } from "../vault/manifest.ts";
import { toMirrorPath, unpackFile } from "../vault/unpack.ts";
import { findCurrentCopy } from "../vault/versions.ts";
import { findSessionBackup, type SessionBackup } from "./backups.ts";
import { explainNotImportable, restoreByImport } from "./importing.ts";
import { resolveLaunchProgram } from "./launch.ts";

type Restorable = Readonly<{ session: Session; backup: SessionBackup | undefined }>;

/** A session and its copies, with the paths that they would have today if the agent's folder has moved. */
function findRestorable(context: Context, session: Session): Restorable {
  const backup = findSessionBackup(context, session);
  const root = backup && session.kept ? findCurrentRoot(context, session) : session.root;
  if (!backup || root === session.root) return { session, backup };
  const mapPath = (path: string) => replaceFolder(path, session.root, root);
  const key = toSessionKey(session.agent, root, getSourceKey(session));
  const [first, ...later] = backup.copies;
  return {
    session: { ...session, key, root, path: mapPath(session.path) },
    backup: { ...backup, copies: [mapPaths(first, mapPath), ...later.map((copy) => mapPaths(copy, mapPath))] },
  };
}

function isInAgentFolder(path: string, session: Session, { host }: Context): boolean {
  const folders = [session.root, ...getAgent(session).places(session.root, host)];
  return folders.some(
    (folder) =>
      isWithin(resolve(path), folder) && isWithin(resolveExistingLinks(resolve(path)), resolveExistingLinks(folder)),
  );
}

const planRestore = (session: Session): RestorePlan => getAgent(session).planRestore?.(session, new TrackedFs()) ?? {};

function explainRestoreRefusal(
  context: Context,
  session: Session,
  copy: BackupCopy | undefined,
  folder = session.cwd,
): string | null {
  const instead = `Read it with ah show, or write it out with: ah vault restore ${session.id} --to FOLDER`;
  if (!copy) return "The vault has no copy of this session.";
  if (copy.exported) {
    const reason = explainNotImportable({ session, copy, folder });
    return reason && `${reason} ${instead}`;
  }
  const path = planRestore(session).relocate?.(copy.path) ?? copy.path;
  if (!isAbsolute(session.root) || !isInAgentFolder(path, session, context))
    return `${path} is outside the agent's own folder, where ah never writes. ${instead}`;
  return existsSync(path)
    ? `${path} already exists, and ah never overwrites a file. Move it away first. ${instead}`
    : null;
}

function explainIncomplete({ path, copies }: SessionBackup, session: Session, copy: BackupCopy): string | null {
  if (isComplete(path, copy)) return null;
  const remedy = isFinished(copy)
    ? `a pack is missing or cut short. To list its copies, run: ah vault inspect ${session.id}`
    : `it was not finished. To restore the part that exists, run: ah vault restore ${session.id} --copy ${copies.indexOf(copy) + 1}`;
  return `The vault's copy of this session is incomplete: ${remedy}`;
}

export function explainNotRestorable(context: Context, listed: Session, folder = listed.cwd): string | null {
  const { session, backup } = findRestorable(context, listed);
  if (!backup) return explainRestoreRefusal(context, session, undefined);
  const copy = findCurrentCopy(backup.path, backup.copies);
  return explainRestoreRefusal(context, session, copy, folder) ?? explainIncomplete(backup, session, copy);
}

function unpackAll(
  { path }: SessionBackup,
  copy: BackupCopy,
  getTarget: (path: string) => string | undefined,
  { omits, revise }: RestorePlan = {},
): string[] {
  try {
    const wanted = copy.files.filter((file) => !omits?.(file.path, Buffer.concat([...readBackupBytes(path, file)])));
    // The main file comes last, so that the agent never sees half a session.
    return (wanted.length > 0 ? wanted : copy.files).toReversed().flatMap((file) => {
      const target = getTarget(file.path);
      const options = { revise: revise && ((bytes: Buffer) => revise(file.path, bytes, Date.now())) };
      return target !== undefined && unpackFile(path, file, target, options) ? target : [];
    });
  } catch (error) {
    throw new UserError(`Cannot restore ${copy.path}: ${describeError(error)}.`);
  }
}

function writeRestoreMarker(context: Context, session: Session, { restoreMarker }: RestorePlan): string[] {
  if (!restoreMarker || !isInAgentFolder(restoreMarker.path, session, context)) return [];
  try {
    mkdirSync(dirname(restoreMarker.path), { recursive: true, mode: 0o700 });
    writeFileSync(restoreMarker.path, restoreMarker.text, { flag: "wx", mode: 0o600 });
    return [restoreMarker.path];
  } catch (error) {
    if (getErrorCode(error) === "EEXIST") return [];
    throw new UserError(`Cannot write ${restoreMarker.path}: ${describeError(error)}.`);
  }
}

function restoreInPlace(context: Context, session: Session, backup: SessionBackup, copy: BackupCopy): string[] {
  const plan = planRestore(session);
  // The marker is written first, so that the other sessions of the tree are restored into the same folder.
  const markers = writeRestoreMarker(context, session, plan);
  const chooseTarget = (path: string) => {
    const target = plan.relocate?.(path) ?? path;
    return isInAgentFolder(target, session, context) ? target : undefined;
  };
  return [...unpackAll(backup, copy, chooseTarget, plan), ...markers];
}

async function finishRestore(context: Context, session: Session, { path }: BackupCopy): Promise<void> {
  const request = attempt(() => planRestore(session).finish?.(path));
  if (!request) return;
  const program = resolveLaunchProgram(context, session, { mode: "resume" });
  await sendRequest({ ...program, cwd: context.host.home }, request, context.host);
}

function writeBelow(folder: string, { root }: Session, backup: SessionBackup, copy: BackupCopy): string[] {
  const suffix = copy.exported ? ".jsonl" : "";
  const toRelative = (path: string) => (isWithin(path, root) ? relative(root, path) : path);
  return unpackAll(backup, copy, (path) => toMirrorPath(folder, toRelative(path)) + suffix);
}

export type RestoreOptions = Readonly<{
  /** Which copy of the first session to restore, counting from 1. The default is the current copy. */
  copy?: number;
  /** Write the files below this folder, and not where they were. */
  to?: string;
  /** The project to import the first session into, in place of its own. */
  folder?: string | null;
  /** Warns the user about each incomplete copy that is restored. */
  note(text: string): void;
}>;

/** Restores a session and its missing subagents, and returns the paths that were written. */
export async function restoreSessionTree(
  { context, catalog, index }: History,
  members: readonly Session[],
  { copy: number, to, folder, note }: RestoreOptions,
): Promise<string[]> {
  const mainFolder = members[0]?.cwd ?? null;
  // A subagent goes with its session, unless it has a folder of its own that still exists.
  const chooseFolder = ({ cwd }: Session) =>
    cwd && cwd !== mainFolder && isFolder(cwd) ? cwd : (folder ?? mainFolder);
  const plans = members.flatMap((member, i) => {
    const { session, backup } = findRestorable(context, member);
    const copy =
      i === 0 && number !== undefined
        ? backup?.copies[number - 1]
        : backup && findCurrentCopy(backup.path, backup.copies);
    if (i === 0 && backup && !copy)
      throw new UserError(`There is no copy ${number}. ah vault inspect ${session.id} lists them.`);
    const refusal =
      to !== undefined && copy ? null : explainRestoreRefusal(context, session, copy, chooseFolder(session));
    if (i === 0 && refusal) throw new UserError(refusal);
    // A subagent that is stored inside its parent's file is restored with that file.
    const isPart = dirname(member.path) === members[0]?.path;
    if (refusal && session.kept && copy?.exported && !isPart)
      note(`The subagent ${session.id} is not restored. ${refusal}`);
    const gap = i === 0 && number === undefined && backup && copy && explainIncomplete(backup, session, copy);
    if (gap) throw new UserError(gap);
    return backup && copy && !refusal ? { session, backup, copy } : [];
  });
  // A fork's backup includes its parent's file as it was at the time. The parent's own copy may have grown since.
  const toListedPath = (path: string, { root }: Session) => replaceFolder(path, root, members[0]?.root ?? root);
  const needed = new Set(
    plans.flatMap(({ session, copy }) => copy.files.map(({ path }) => toListedPath(path, session))),
  );
  const parents = catalog.sessions.flatMap((listed) => {
    if (to !== undefined || !listed.kept || !needed.has(listed.path) || members.includes(listed)) return [];
    const { session, backup } = findRestorable(context, listed);
    const copy = backup && findCurrentCopy(backup.path, backup.copies);
    return backup && copy && !explainRestoreRefusal(context, session, copy) ? { session, backup, copy } : [];
  });
  const oldestFirst = parents.sort((a, b) => a.session.createdAt - b.session.createdAt);
  for (const { session, backup, copy } of [...plans, ...parents])
    if (!isComplete(backup.path, copy)) note(`The copy of ${session.id} is incomplete, so part of it is missing.`);
  const written: string[][] = [];
  // An import can refuse a subagent whose session is not there yet.
  const ordered = to === undefined && plans[0]?.copy.exported ? plans : plans.toReversed();
  for (const { session, backup, copy } of [...oldestFirst, ...ordered]) {
    const job = { session, manifest: backup.path, copy, folder: chooseFolder(session) };
    if (to !== undefined) written.push(writeBelow(to, session, backup, copy));
    else if (copy.exported) written.push(await restoreByImport(context, index.path, job));
    else written.push(restoreInPlace(context, session, backup, copy));
  }
  if (to === undefined && plans[0]) await finishRestore(context, plans[0].session, plans[0].copy);
  return written.flat();
}
