/** Updates a session's manifest and removes the packs that it no longer needs. The caller holds the vault's lock. */
import { rmSync } from "node:fs";
import { writeAtomically } from "../runtime/atomic-write.ts";
import { type BackupCopy, listPacks, type Manifest } from "./manifest.ts";
import { getPackPath } from "./paths.ts";

/** Removes these packs, except those that one of `copies` uses. */
export function removePacks(manifest: string, packs: readonly number[], copies: readonly BackupCopy[] = []): void {
  const used = new Set(listPacks(copies));
  for (const pack of packs)
    if (Number.isInteger(pack) && !used.has(pack)) rmSync(getPackPath(manifest, pack), { force: true });
}

/** The manifest is flushed before any pack is removed, and it lists those packs in case a crash leaves them. */
export function replaceCopies(path: string, manifest: Manifest, [first, ...rest]: readonly BackupCopy[]): Manifest {
  if (!first) throw new Error(`${path} would be left without a copy`);
  const used = new Set(listPacks([first, ...rest]));
  const dropped = listPacks(manifest.copies).filter((pack) => !used.has(pack));
  const replaced: Manifest = { ...manifest, copies: [first, ...rest], dropped };
  writeAtomically(path, JSON.stringify(replaced));
  removePacks(path, dropped);
  return replaced;
}
