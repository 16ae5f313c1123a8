/** Restores a session from its backup copies in the vault. */

import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, relative, resolve } from "node:path";
import type { RestorePlan } from "../agents/agent.ts";
import { agentOf, findCurrentRoot } from "../agents/roots.ts";
import { Disk } from "../agents/shared/tracked-fs.ts";
import type { Context } from "../config/context.ts";
import { resolved } from "../config/real-path.ts";
import { isWithin, replaceFolder } from "../model/paths.ts";
import { type Session, sessionKey, sourceKeyOf } from "../model/session.ts";
import { errorCode, reasonOf, UserError } from "../model/user-error.ts";
import type { History } from "../search/history.ts";
import { isFolder } from "../system/is-folder.ts";
import { isComplete, isFinished } from "../vault/completeness.ts";
import { keptBytes } from "../vault/content.ts";
import { type Copy, mapPaths } from "../vault/manifest.ts";
import { mirrored, unpackFile } from "../vault/unpack.ts";
import { findCurrentCopy } from "../vault/versions.ts";
import { type Shelved, shelvedOf } from "./copies.ts";
import { restoreByImport, whyNotImportable } from "./importing.ts";

type Restorable = Readonly<{ session: Session; shelved: Shelved | undefined }>;

/** A session and its copies, with the paths that they would have today if the agent's folder has moved. */
function findRestorable(context: Context, session: Session): Restorable {
  const shelved = shelvedOf(context, session);
  const root = shelved && session.kept ? findCurrentRoot(context, session) : session.root;
  if (!shelved || root === session.root) return { session, shelved };
  const mapPath = (path: string) => replaceFolder(path, session.root, root);
  const key = sessionKey(session.agent, root, sourceKeyOf(session));
  const [first, ...later] = shelved.copies;
  return {
    session: { ...session, key, root, path: mapPath(session.path) },
    shelved: { ...shelved, copies: [mapPaths(first, mapPath), ...later.map((copy) => mapPaths(copy, mapPath))] },
  };
}

function isAgentsOwn(path: string, session: Session, { host }: Context): boolean {
  const folders = [session.root, ...agentOf(session).places(session.root, host)];
  return folders.some(
    (folder) => isWithin(resolve(path), folder) && isWithin(resolved(resolve(path)), resolved(folder)),
  );
}

const planRestore = (session: Session): RestorePlan => agentOf(session).planRestore?.(session, new Disk()) ?? {};

function refusalOf(context: Context, session: Session, copy: Copy | undefined, folder = session.cwd): string | null {
  const instead = `Read it with ah show, or write it out with: ah vault restore ${session.id} --to FOLDER`;
  if (!copy) return "The vault has no copy of this session.";
  if (copy.exported) {
    const reason = whyNotImportable({ session, copy, folder });
    return reason && `${reason} ${instead}`;
  }
  const path = planRestore(session).relocate?.(copy.path) ?? copy.path;
  if (!isAbsolute(session.root) || !isAgentsOwn(path, session, context)) {
    return `${path} is outside the agent's own folder, where ah never writes. ${instead}`;
  }
  return existsSync(path)
    ? `${path} already exists, and ah never overwrites a file. Move it away first. ${instead}`
    : null;
}

function explainIncomplete({ path, copies }: Shelved, session: Session, copy: Copy): string | null {
  if (isComplete(path, copy)) return null;
  const remedy = isFinished(copy)
    ? `a pack is missing or cut short. To list its copies, run: ah vault inspect ${session.id}`
    : `it was not finished. To restore the part that exists, run: ah vault restore ${session.id} --copy ${copies.indexOf(copy) + 1}`;
  return `The vault's copy of this session is incomplete: ${remedy}`;
}

export function whyNotRestorable(context: Context, listed: Session, folder = listed.cwd): string | null {
  const { session, shelved } = findRestorable(context, listed);
  if (!shelved) return refusalOf(context, session, undefined);
  const copy = findCurrentCopy(shelved.path, shelved.copies);
  return refusalOf(context, session, copy, folder) ?? explainIncomplete(shelved, session, copy);
}

function unpackAll(
  { path }: Shelved,
  copy: Copy,
  placeOf: (path: string) => string | undefined,
  { omits, revise }: RestorePlan = {},
): string[] {
  try {
    const wanted = copy.files.filter((file) => !omits?.(file.path, Buffer.concat([...keptBytes(path, file)])));
    // The main file comes last, so that the agent never sees half a session.
    return (wanted.length > 0 ? wanted : copy.files).toReversed().flatMap((file) => {
      const target = placeOf(file.path);
      const options = { revise: revise && ((bytes: Buffer) => revise(file.path, bytes, Date.now())) };
      return target !== undefined && unpackFile(path, file, target, options) ? target : [];
    });
  } catch (error) {
    throw new UserError(`Cannot restore ${copy.path}: ${reasonOf(error)}.`);
  }
}

function putSignpost(context: Context, session: Session, { signpost }: RestorePlan): string[] {
  if (!signpost || !isAgentsOwn(signpost.path, session, context)) return [];
  try {
    mkdirSync(dirname(signpost.path), { recursive: true, mode: 0o700 });
    writeFileSync(signpost.path, signpost.text, { flag: "wx", mode: 0o600 });
    return [signpost.path];
  } catch (error) {
    if (errorCode(error) === "EEXIST") return [];
    throw new UserError(`Cannot write ${signpost.path}: ${reasonOf(error)}.`);
  }
}

function putBack(context: Context, session: Session, shelved: Shelved, copy: Copy): string[] {
  const plan = planRestore(session);
  // The marker is written first, so that the other sessions of the tree are restored into the same folder.
  const signposts = putSignpost(context, session, plan);
  const choosePlace = (path: string) => {
    const target = plan.relocate?.(path) ?? path;
    return isAgentsOwn(target, session, context) ? target : undefined;
  };
  return [...unpackAll(shelved, copy, choosePlace, plan), ...signposts];
}

function writeBelow(folder: string, { root }: Session, shelved: Shelved, copy: Copy): string[] {
  const suffix = copy.exported ? ".jsonl" : "";
  const choosePlace = (path: string) => mirrored(folder, isWithin(path, root) ? relative(root, path) : path) + suffix;
  return unpackAll(shelved, copy, choosePlace);
}

export type Restoring = Readonly<{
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
export async function restoreFamily(
  { context, catalog, index }: History,
  members: readonly Session[],
  { copy: number, to, folder, note }: Restoring,
): Promise<string[]> {
  const mainFolder = members[0]?.cwd ?? null;
  // A subagent goes with its session, unless it has a folder of its own that still exists.
  const chooseFolder = ({ cwd }: Session) =>
    cwd && cwd !== mainFolder && isFolder(cwd) ? cwd : (folder ?? mainFolder);
  const plans = members.flatMap((member, i) => {
    const { session, shelved } = findRestorable(context, member);
    const copy =
      i === 0 && number !== undefined
        ? shelved?.copies[number - 1]
        : shelved && findCurrentCopy(shelved.path, shelved.copies);
    if (i === 0 && shelved && !copy)
      throw new UserError(`There is no copy ${number}. ah vault inspect ${session.id} lists them.`);
    const refusal = to !== undefined && copy ? null : refusalOf(context, session, copy, chooseFolder(session));
    if (i === 0 && refusal) throw new UserError(refusal);
    // A subagent that is stored inside its parent's file is restored with that file.
    const isPart = dirname(member.path) === members[0]?.path;
    if (refusal && session.kept && copy?.exported && !isPart)
      note(`The subagent ${session.id} is not restored. ${refusal}`);
    const gap = i === 0 && number === undefined && shelved && copy && explainIncomplete(shelved, session, copy);
    if (gap) throw new UserError(gap);
    return shelved && copy && !refusal ? { session, shelved, copy } : [];
  });
  // A fork's backup includes its parent's file as it was at the time. The parent's own copy may have grown since.
  const toListedPath = (path: string, { root }: Session) => replaceFolder(path, root, members[0]?.root ?? root);
  const needed = new Set(
    plans.flatMap(({ session, copy }) => copy.files.map(({ path }) => toListedPath(path, session))),
  );
  const parents = catalog.sessions.flatMap((listed) => {
    if (to !== undefined || !listed.kept || !needed.has(listed.path) || members.includes(listed)) return [];
    const { session, shelved } = findRestorable(context, listed);
    const copy = shelved && findCurrentCopy(shelved.path, shelved.copies);
    return shelved && copy && !refusalOf(context, session, copy) ? { session, shelved, copy } : [];
  });
  const oldestFirst = parents.sort((a, b) => a.session.createdAt - b.session.createdAt);
  for (const { session, shelved, copy } of [...plans, ...parents])
    if (!isComplete(shelved.path, copy)) note(`The copy of ${session.id} is incomplete, so part of it is missing.`);
  const written: string[][] = [];
  // An import can refuse a subagent whose session is not there yet.
  const ordered = to === undefined && plans[0]?.copy.exported ? plans : plans.toReversed();
  for (const { session, shelved, copy } of [...oldestFirst, ...ordered]) {
    const job = { session, manifest: shelved.path, copy, folder: chooseFolder(session) };
    if (to !== undefined) written.push(writeBelow(to, session, shelved, copy));
    else if (copy.exported) written.push(await restoreByImport(context, index.path, job));
    else written.push(putBack(context, session, shelved, copy));
  }
  return written.flat();
}
