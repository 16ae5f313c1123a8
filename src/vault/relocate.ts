/** Moves a session's data in the vault to the session's new location. */
import { copyFileSync, existsSync, linkSync, mkdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { toSessionKey } from "../model/session.ts";
import { writeAtomically } from "../runtime/atomic-write.ts";
import { withLock } from "../runtime/lock.ts";
import { changeForgotten, type ForgottenSession, readForgottenKeys, readForgottenSessions } from "./forgotten.ts";
import { movePackages } from "./handoffs.ts";
import { renameLessonSessions } from "./lessons.ts";
import { DamagedManifestError, listPacks, mapPacks, mapPaths, readManifest } from "./manifest.ts";
import { copyMarks } from "./marks.ts";
import { getManifestPath, getPackPath, getSessionsFolder, removeBackup, type VaultRoot } from "./paths.ts";

type Address = Readonly<{ root: VaultRoot; key: string }>;

/** `isCopy` means that the old folder is still in use and keeps its data. `mapPath` maps old file paths to new ones. */
export type Relocation = Readonly<{ from: Address; to: Address; isCopy: boolean; mapPath(path: string): string }>;

const getAddressKey = ({ root, key }: Address) => toSessionKey(root.agent, root.path, key);

function linkPack(from: string, to: string): void {
  // A missing pack stays missing, and the copy is then reported as incomplete.
  if (!existsSync(from)) return;
  rmSync(to, { force: true });
  try {
    linkSync(from, to);
  } catch {
    // This file system has no hard links.
    copyFileSync(from, to);
  }
}

/** The old copies are removed last, so that a crash loses nothing and the move can be repeated. */
function moveCopies({ from, to, mapPath }: Relocation): void {
  const [source, target] = [getManifestPath(from.root, from.key), getManifestPath(to.root, to.key)];
  if (!existsSync(source)) return;
  const old = readManifest(source);
  const own = existsSync(target) ? readManifest(target) : undefined;
  const offset = Math.max(0, ...listPacks(own?.copies ?? []), ...(own?.dropped ?? []));
  const added = old.copies.filter(({ keptAt }) => !own?.copies.some((copy) => copy.keptAt === keptAt));
  const moved = added.map((copy) => mapPacks(mapPaths(copy, mapPath), (pack) => pack + offset));
  const copies = [...moved, ...(own?.copies ?? [])];
  mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
  for (const pack of listPacks(added)) linkPack(getPackPath(source, pack), getPackPath(target, pack + offset));
  const names = { agent: to.root.agent, root: to.root.path, key: to.key };
  writeAtomically(target, JSON.stringify({ ...names, fingerprint: null, copies, dropped: own?.dropped }));
  removeBackup(from.root, from.key, listPacks(old.copies).concat(old.dropped ?? []));
}

/** The entries that keep these sessions forgotten at their new locations. */
export function relocateForgotten(
  forgotten: readonly ForgottenSession[],
  relocations: readonly Relocation[],
): ForgottenSession[] {
  const byOldKey = new Map(relocations.map((each) => [getAddressKey(each.from), each]));
  return forgotten.flatMap(({ agent, root, key, id, paths, top }) => {
    const relocation = byOldKey.get(toSessionKey(agent, root, key));
    if (!relocation) return [];
    const { to, mapPath } = relocation;
    // The old `top` stays, so that one undo covers the session at both places.
    const all = [...new Set([...paths, ...paths.map(mapPath)])];
    return { agent, root: to.root.path, key: to.key, id: id === key ? to.key : id, paths: all, top };
  });
}

export async function relocateSessions(vault: string, relocations: readonly Relocation[]): Promise<void> {
  const pairKeys = (all: readonly Relocation[]) =>
    new Map(all.map((each) => [getAddressKey(each.from), getAddressKey(each.to)]));
  const moves = relocations.filter(({ isCopy }) => !isCopy);
  const moved = pairKeys(moves);
  if (relocateForgotten(readForgottenSessions(vault), relocations).length > 0) {
    await changeForgotten(vault, (forgotten) => [
      ...forgotten.filter(({ agent, root, key }) => !moved.has(toSessionKey(agent, root, key))),
      ...relocateForgotten(forgotten, relocations),
    ]);
  }
  await copyMarks(vault, pairKeys(relocations), new Set(moved.keys()));
  await renameLessonSessions(vault, moved);
  await movePackages(vault, moved);
  const forgottenKeys = readForgottenKeys(vault);
  await withLock(getSessionsFolder(vault), () => {
    for (const relocation of relocations) {
      const { to, isCopy } = relocation;
      try {
        if (!isCopy) moveCopies(relocation);
      } catch (error) {
        // A damaged manifest is left in place, and the session is backed up again.
        if (!(error instanceof DamagedManifestError)) throw error;
      }
      if (forgottenKeys.has(getAddressKey(to))) removeBackup(to.root, to.key);
    }
  });
}
