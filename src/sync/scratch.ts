import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { isRunning } from "../agents/shared/processes.ts";
import { listFolderNames } from "../vault/paths.ts";

/** Makes a private folder beside the index, for transcripts on their way in or out of the vault. */
export function createScratch(indexPath: string): string {
  mkdirSync(dirname(indexPath), { recursive: true, mode: 0o700 });
  return mkdtempSync(join(dirname(indexPath), `scratch-${process.pid}-`));
}

export function withScratch<T>(indexPath: string, work: (folder: string) => T): T {
  const folder = createScratch(indexPath);
  try {
    return work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Removes the folders of processes that were killed. */
export function removeOldScratch(indexPath: string): void {
  for (const name of listFolderNames(dirname(indexPath))) {
    const [, pid] = /^scratch-(\d+)-/.exec(name) ?? [];
    if (pid && !isRunning(Number(pid))) rmSync(join(dirname(indexPath), name), { recursive: true, force: true });
  }
}
