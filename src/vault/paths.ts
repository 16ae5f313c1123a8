/** The paths of one root's backups. Each session has a manifest `NAME.json` and packs `NAME.N.pack`. */
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { hashOf } from "../model/hash.ts";
import { errorCode } from "../model/user-error.ts";
import { type Manifest, readManifest } from "./manifest.ts";

export type RootName = Readonly<{ agent: string; path: string; vault: string }>;

/** A readable file name that is unique even on a case-insensitive file system. */
export function nameOf(key: string): string {
  return `${key.slice(-48).replace(/[^a-zA-Z0-9-]/g, "_")}_${hashOf(key).toString(36)}`;
}

export const sessionsFolder = (vault: string) => join(vault, "sessions");

export function shelfOf({ agent, path, vault }: RootName): string {
  return join(sessionsFolder(vault), nameOf(`${agent}:${path}`));
}

export const manifestPath = (root: RootName, key: string) => join(shelfOf(root), `${nameOf(key)}.json`);
export const isShelved = (root: RootName, key: string) => existsSync(manifestPath(root, key));
export const packPath = (manifest: string, pack: number) => manifest.replace(/json$/, `${pack}.pack`);

export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    if (errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR") return [];
    throw error;
  }
}

/** The names of the sessions that have a backup. */
export function shelvedNames(shelf: string): Set<string> {
  const names = new Set<string>();
  for (const file of namesIn(shelf)) if (file.endsWith(".json")) names.add(file.slice(0, -".json".length));
  return names;
}

function readRootName(shelf: string): Pick<Manifest, "agent" | "root"> | undefined {
  for (const name of shelvedNames(shelf)) {
    try {
      return readManifest(join(shelf, `${name}.json`));
    } catch {
      // Any other manifest also names the root.
    }
  }
  return undefined;
}

/** The roots that have copies in the vault, other than these. */
export function listOtherRoots(vault: string, known: readonly RootName[]): RootName[] {
  const skipped = new Set(known.map(shelfOf));
  const folder = sessionsFolder(vault);
  return namesIn(folder).flatMap((name) => {
    const named = skipped.has(join(folder, name)) ? undefined : readRootName(join(folder, name));
    return named ? { agent: named.agent, path: named.root, vault } : [];
  });
}

/** Removes a session's backup. Without `packs`, it lists the folder to find anything that a crash left. */
export function unshelve(root: RootName, key: string, packs?: readonly number[]): void {
  const [shelf, start, manifest] = [shelfOf(root), `${nameOf(key)}.`, manifestPath(root, key)];
  const files =
    packs?.map((pack) => packPath(manifest, pack)) ??
    namesIn(shelf).flatMap((file) => (file.startsWith(start) ? join(shelf, file) : []));
  for (const file of [manifest, ...files]) rmSync(file, { force: true });
}
