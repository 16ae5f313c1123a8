/** Restores backed-up files to the disk. */
import { existsSync, mkdirSync } from "node:fs";
import { dirname, join, parse } from "node:path";
import { writeAtomically } from "../runtime/atomic-write.ts";
import { readBackupBytes } from "./content.ts";
import type { BackupFile } from "./manifest.ts";

/** Maps an absolute path into a folder that mirrors the whole disk. No path can escape the folder. */
export function toMirrorPath(folder: string, path: string): string {
  const parts = path.slice(parse(path).root.length).split(/[/\\]/);
  return join(folder, ...parts.filter((part) => part !== ".."));
}

type UnpackOptions = Readonly<{ durable?: boolean; revise?(bytes: Buffer): Buffer }>;

/** Restores a file atomically, with the current time. Returns false if the target already exists. */
export function unpackFile(manifest: string, file: BackupFile, target: string, options: UnpackOptions = {}): boolean {
  const { durable = true, revise } = options;
  if (existsSync(target)) return false;
  mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
  const kept = readBackupBytes(manifest, file);
  const content = revise ? revise(Buffer.concat([...kept])) : kept;
  return writeAtomically(target, content, { durable, replace: false, locked: false });
}
