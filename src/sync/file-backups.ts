/** Chooses which of an agent's copies of edited files are backed up with their session. */

import { existsSync, readdirSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { Source } from "../agents/agent.ts";
import { getAgent, type Root } from "../agents/roots.ts";
import { isInFolder } from "../config/same-folder.ts";
import { attempt } from "../model/attempt.ts";
import type { Session } from "../model/session.ts";
import { readManifest } from "../vault/manifest.ts";
import { expandExcluded } from "../vault/moves.ts";
import { getManifestPath } from "../vault/paths.ts";

export const locateFileBackups = (root: Root, key: string) =>
  root.patterns ? undefined : getAgent(root).fileBackups?.locate(root.path, key);

/** A link could lead anywhere, so only regular files count. */
function listAll(root: Root, { key }: Source): string[] {
  const folder = locateFileBackups(root, key);
  if (folder === undefined || !existsSync(folder)) return [];
  // If they cannot be listed, the transcript is still worth backing up.
  const entries = attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  return entries.flatMap((each) => (each.isFile() ? join(folder, each.name) : []));
}

/** A large transcript is copied in many batches, and without this cache each would read all of it again. */
const knownOrigins = new WeakMap<Source, ReadonlyMap<string, readonly string[]>>();

/** A session can edit files in an excluded folder from outside it. A copy of unknown origin could be one of those. */
export function listFileBackups(root: Root, source: Source, { cwd }: Session, exclude: readonly string[]): string[] {
  const all = listAll(root, source);
  const { fileBackups } = getAgent(root);
  if (!fileBackups || all.length === 0 || exclude.length === 0) return all;
  const origins = knownOrigins.get(source) ?? fileBackups.findOrigins(source);
  knownOrigins.set(source, origins);
  const excluded = expandExcluded(exclude, root.vault, root.host.home);
  const isAllowed = (place: string) => !excluded.some((folder) => isInFolder(resolve(cwd ?? "", place), folder));
  return all.filter((path) => origins.get(basename(path))?.every(isAllowed));
}

/** Whether a file backup appeared since the session was last copied. The session's manifest must be readable. */
export function hasNewFileBackups(root: Root, source: Source): boolean {
  const all = listAll(root, source);
  const kept = all.length > 0 ? readManifest(getManifestPath(root, source.key)).copies.at(-1)?.files : undefined;
  const paths = new Set(kept?.map(({ path }) => path));
  return all.some((path) => !paths.has(path));
}
