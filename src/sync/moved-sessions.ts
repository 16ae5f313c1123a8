/** Recognises the sessions that the vault knows from another folder, when they first appear in the index. */
import { existsSync } from "node:fs";
import { countSharedNames, isVacated } from "../agents/former-roots.ts";
import { getAgent, type Root } from "../agents/roots.ts";
import { groupBy } from "../model/group-by.ts";
import { isWithin, replaceFolder } from "../model/paths.ts";
import { toSessionKey } from "../model/session.ts";
import { isStorageError } from "../model/user-error.ts";
import type { Index } from "../store/database.ts";
import { addFileDependencies } from "../store/sources.ts";
import { type ForgottenSession, readForgottenKeys, readForgottenSessions } from "../vault/forgotten.ts";
import { readLessonSessions } from "../vault/lessons.ts";
import { readSessionMarks } from "../vault/marks.ts";
import { addFormerPaths, readFolderMoves, recordHome, rememberMove } from "../vault/moves.ts";
import { getManifestPath, hasBackup, listOtherRoots } from "../vault/paths.ts";
import { type Relocation, relocateForgotten, relocateSessions } from "../vault/relocate.ts";
import type { IndexJob } from "./indexer.ts";
import { isVaultOnly } from "./vault-sources.ts";

/** A shorter key, such as a date and a counter, can name different sessions in two profiles. */
export const isUniqueKey = (key: string) => key.length >= 16;

/** If a vault has not recorded its home folder, a root with the same relative path reveals it. */
function inferHomeMoves(roots: readonly Root[]): Map<string, string> {
  return new Map(
    roots.flatMap(({ path, successor, host }) => {
      const below = successor && isWithin(successor, host.home) && successor.slice(host.home.length);
      const depth = below ? countSharedNames(below, below) : 0;
      if (!below || countSharedNames(below, path) < depth) return [];
      const oldHome = path.replace(new RegExp(`([/\\\\][^/\\\\]+){${depth}}$`), "");
      return oldHome === "" ? [] : [[oldHome, host.home] as const];
    }),
  );
}

/** The ways in which the vault may name a source: by the same key in another root, or by its path before a move. */
function listCandidates(
  { root, source }: IndexJob,
  others: readonly (readonly [path: string, isCopy: boolean])[],
  moves: ReadonlyMap<string, string>,
): Relocation[] {
  const to = { root, key: source.key };
  const sameKey = others
    .filter(([, isCopy]) => !isCopy || isUniqueKey(source.key))
    .map(([path, isCopy]) => ({
      from: { root: { ...root, path }, key: source.key },
      to,
      isCopy,
      mapPath: (old: string) => replaceFolder(old, path, root.path),
    }));
  const { deriveKey } = getAgent(root);
  if (!deriveKey && source.key !== source.path) return sameKey;
  const homes = addFormerPaths([root.host.home], moves).slice(1);
  const byPath = homes.flatMap((home) => {
    const mapBack = (path: string) => replaceFolder(path, root.host.home, home);
    const key = deriveKey ? deriveKey(source, mapBack(source.path)) : mapBack(source.path);
    if (key === undefined || key === source.key) return [];
    const from = { root: { ...root, path: mapBack(root.path) }, key };
    const mapPath = (old: string) => replaceFolder(old, home, root.host.home).replace(key, () => source.key);
    return { from, to, isCopy: existsSync(mapBack(source.path)), mapPath };
  });
  return [...sameKey, ...byPath];
}

function findRelocations(jobs: readonly IndexJob[], roots: readonly Root[], moves: Map<string, string>, vault: string) {
  const named = new Set([...readForgottenKeys(vault), ...readSessionMarks(vault).keys(), ...readLessonSessions(vault)]);
  const known = [
    ...listOtherRoots(vault, []).map(({ agent, path }) => [agent, path]),
    ...Array.from(named, (key) => key.split("\n")),
  ];
  return [...groupBy(jobs, ({ root }) => root)].flatMap(([root, own]) => {
    const isRead = (path: string) => roots.some((each) => each.agent === root.agent && each.path === path);
    const paths = new Set(
      known.flatMap(([agent, path]) => (agent === root.agent && path && path !== root.path ? path : [])),
    );
    const others = Array.from(paths, (path) => [path, !isVacated(getAgent(root), { ...root, path })] as const).filter(
      ([path, isInUse]) => !(isInUse && isRead(path)),
    );
    const isRecorded = ({ from, isCopy }: Relocation) =>
      named.has(toSessionKey(root.agent, from.root.path, from.key)) || (!isCopy && hasBackup(from.root, from.key));
    return own.flatMap((job) => listCandidates(job, others, moves)).filter(isRecorded);
  });
}

/** `forgotten` must stay out of the index even if the vault is unwritable. `unfinished` lists unrecorded moves. */
export type Adoption = Readonly<{ forgotten: readonly ForgottenSession[]; unfinished: readonly Relocation[] }>;

/** Moves the copies, marks and other records of sources that are new at this path. Returns null if there were none. */
export async function adoptMovedSessions(jobs: readonly IndexJob[], roots: readonly Root[]): Promise<Adoption | null> {
  if (!roots[0]) return null;
  const { vault, host } = roots[0];
  const fresh = jobs.filter(({ appendTo, source }) => appendTo === null && !isVaultOnly(source));
  const recorded = readFolderMoves(vault, host.home);
  const inferred = [...inferHomeMoves(roots)].filter(([from]) => !recorded.has(from));
  const relocations = fresh.length > 0 ? findRelocations(fresh, roots, new Map([...recorded, ...inferred]), vault) : [];
  const forgotten = relocateForgotten(readForgottenSessions(vault), relocations);
  let unfinished: readonly Relocation[] = [];
  try {
    await recordHome(vault, host.home);
    for (const [from, to] of inferred) await rememberMove(vault, from, to);
    if (relocations.length > 0) await relocateSessions(vault, relocations);
  } catch (error) {
    if (!isStorageError(error)) throw error;
    unfinished = relocations;
  }
  return relocations.length > 0 ? { forgotten, unfinished } : null;
}

/** A first backup at the new path shows that the vault is writable again. The source is then read and adopted again. */
export function scheduleRetries(index: Index, unfinished: readonly Relocation[]): void {
  // A needed file that exists would be copied with the session, so only a missing record is waited for.
  for (const { to } of unfinished)
    if (!hasBackup(to.root, to.key))
      addFileDependencies(index, to.root, to.key, { [getManifestPath(to.root, to.key)]: false });
}
