/** Distinguishes backups that came with the vault from another machine from those that were made on this one. */
import { statSync } from "node:fs";
import { join } from "node:path";
import { readManifest } from "./manifest.ts";
import { getManifestPath, getSessionsFolder, type VaultRoot } from "./paths.ts";

/** Whether the vault's own files are newer than a session's latest backup, which means that the vault was copied. */
export function wasBackedUpElsewhere(root: VaultRoot, key: string): boolean {
  try {
    const created = [join(root.vault, "vault.json"), getSessionsFolder(root.vault)].map(
      (path) => statSync(path).birthtimeMs,
    );
    const arrivedAt = Math.floor(Math.min(...created));
    return readManifest(getManifestPath(root, key)).copies.every(({ keptAt }) => keptAt < arrivedAt);
  } catch {
    return false;
  }
}
