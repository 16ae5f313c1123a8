import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { getVaultFolder } from "../../config/context.ts";
import { getSourceKey } from "../../model/session.ts";
import type { History } from "../../search/history.ts";
import { isComplete } from "../../vault/completeness.ts";
import { type Manifest, readManifest } from "../../vault/manifest.ts";
import {
  getBackupFolder,
  getManifestPath,
  listBackupNames,
  listFolderNames,
  listOtherRoots,
  toBackupName,
} from "../../vault/paths.ts";
import { findCurrentCopy } from "../../vault/versions.ts";

export type VaultUsage = { agent: string; sessions: number; copied: number; kept_only: number; bytes: number };

/** For each agent with sessions, returns how many the vault holds and how much space they use. */
export function measureVaultUsage({ roots, catalog }: History): VaultUsage[] {
  const totals = new Map<string, VaultUsage>();
  for (const root of roots) {
    const backupFolder = getBackupFolder(root);
    const backedUp = listBackupNames(backupFolder);
    const sessions = catalog.sessions.filter((session) => session.agent === root.agent && session.root === root.path);
    const total = totals.get(root.agent) ?? { agent: root.agent, sessions: 0, copied: 0, kept_only: 0, bytes: 0 };
    total.sessions += sessions.length;
    total.copied += sessions.filter((session) => backedUp.has(toBackupName(getSourceKey(session)))).length;
    total.kept_only += sessions.filter((session) => session.kept).length;
    for (const name of listFolderNames(backupFolder))
      total.bytes += statSync(join(backupFolder, name), { throwIfNoEntry: false })?.size ?? 0;
    if (total.sessions + total.bytes > 0) totals.set(root.agent, total);
  }
  return [...totals.values()];
}

export type CopyReview = { incomplete: string[]; with_versions: string[] };

function readCopies(manifest: string): Manifest["copies"] | undefined {
  try {
    return readManifest(manifest).copies;
  } catch {
    // An unreadable manifest counts as an incomplete copy, and ah doctor gives the reason.
    return undefined;
  }
}

/** Returns the ids of an agent's sessions whose copies need the user's attention. */
export function reviewCopies({ context, catalog }: History, agent: string): CopyReview {
  const vault = getVaultFolder(context);
  const review: CopyReview = { incomplete: [], with_versions: [] };
  for (const session of catalog.sessions.filter((each) => each.agent === agent)) {
    const manifest = getManifestPath({ agent, path: session.root, vault }, getSourceKey(session));
    if (!existsSync(manifest)) continue;
    const copies = readCopies(manifest);
    if (!copies || !isComplete(manifest, findCurrentCopy(manifest, copies))) review.incomplete.push(session.id);
    if (copies && copies.length > 1) review.with_versions.push(session.id);
  }
  return review;
}

/** Copies from profiles that are still on the disk but are not read, and from agents that are turned off. */
export function listOtherBackupFolders({ roots, context }: History) {
  return listOtherRoots(getVaultFolder(context), roots).map((root) => ({
    agent: root.agent,
    root: root.path,
    sessions: listBackupNames(getBackupFolder(root)).size,
  }));
}
