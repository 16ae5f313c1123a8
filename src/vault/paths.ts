/** The paths of one root's backups. Each session has a manifest `NAME.json` and packs `NAME.N.pack`. */
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../model/attempt.ts";
import { hashText } from "../model/hash.ts";
import { getErrorCode } from "../model/user-error.ts";
import { type Manifest, readManifest } from "./manifest.ts";

export type VaultRoot = Readonly<{ agent: string; path: string; vault: string }>;

/** A readable file name that is unique even on a case-insensitive file system. */
export function toBackupName(key: string): string {
  return `${key.slice(-48).replace(/[^a-zA-Z0-9-]/g, "_")}_${hashText(key).toString(36)}`;
}

export const getSessionsFolder = (vault: string) => join(vault, "sessions");

export function getBackupFolder({ agent, path, vault }: VaultRoot): string {
  return join(getSessionsFolder(vault), toBackupName(`${agent}:${path}`));
}

export const getManifestPath = (root: VaultRoot, key: string) =>
  join(getBackupFolder(root), `${toBackupName(key)}.json`);
export const hasBackup = (root: VaultRoot, key: string) => existsSync(getManifestPath(root, key));
export const getPackPath = (manifest: string, pack: number) => manifest.replace(/json$/, `${pack}.pack`);

export function listFolderNames(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    if (getErrorCode(error) === "ENOENT" || getErrorCode(error) === "ENOTDIR") return [];
    throw error;
  }
}

/** The names of the sessions that have a backup. */
export function listBackupNames(backupFolder: string): Set<string> {
  const names = new Set<string>();
  for (const file of listFolderNames(backupFolder))
    if (file.endsWith(".json")) names.add(file.slice(0, -".json".length));
  return names;
}

function readRootName(backupFolder: string): Pick<Manifest, "agent" | "root"> | undefined {
  for (const name of listBackupNames(backupFolder)) {
    // If this one is damaged, any other manifest also names the root.
    const manifest = attempt(() => readManifest(join(backupFolder, `${name}.json`)));
    if (manifest) return manifest;
  }
  return undefined;
}

/** The roots that have copies in the vault, other than these. */
export function listOtherRoots(vault: string, known: readonly VaultRoot[]): VaultRoot[] {
  const skipped = new Set(known.map(getBackupFolder));
  const folder = getSessionsFolder(vault);
  return listFolderNames(folder).flatMap((name) => {
    const named = skipped.has(join(folder, name)) ? undefined : readRootName(join(folder, name));
    return named ? { agent: named.agent, path: named.root, vault } : [];
  });
}

/** Removes a session's backup. Without `packs`, it lists the folder to find anything that a crash left. */
export function removeBackup(root: VaultRoot, key: string, packs?: readonly number[]): void {
  const [backupFolder, start, manifest] = [getBackupFolder(root), `${toBackupName(key)}.`, getManifestPath(root, key)];
  const files =
    packs?.map((pack) => getPackPath(manifest, pack)) ??
    listFolderNames(backupFolder).flatMap((file) => (file.startsWith(start) ? join(backupFolder, file) : []));
  for (const file of [manifest, ...files]) rmSync(file, { force: true });
}
