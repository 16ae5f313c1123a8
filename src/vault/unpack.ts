/** Restores backed-up files to the disk. */
import {
  closeSync,
  existsSync,
  fsyncSync,
  linkSync,
  mkdirSync,
  openSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, parse } from "node:path";
import { errorCode } from "../model/user-error.ts";
import { keptBytes } from "./content.ts";
import type { KeptFile } from "./manifest.ts";

/** Maps an absolute path into a folder that mirrors the whole disk. No path can escape the folder. */
export function mirrored(folder: string, path: string): string {
  const parts = path.slice(parse(path).root.length).split(/[/\\]/);
  return join(folder, ...parts.filter((part) => part !== ".."));
}

/** Gives a file a name only if that name is free. A link fails on an existing name, whereas a rename overwrites it. */
function claim(temporary: string, target: string): boolean {
  try {
    linkSync(temporary, target);
    return true;
  } catch (error) {
    if (errorCode(error) === "EEXIST" || existsSync(target)) return false;
    // This file system has no hard links.
    renameSync(temporary, target);
    return true;
  }
}

type Unpacking = Readonly<{ durable?: boolean; revise?(bytes: Buffer): Buffer }>;

/** Restores a file atomically, with the current time. Returns false if the target already exists. */
export function unpackFile(
  manifest: string,
  file: KeptFile,
  target: string,
  { durable = true, revise }: Unpacking = {},
): boolean {
  if (existsSync(target)) return false;
  mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
  const temporary = join(dirname(target), `.ah-${process.pid}-${Date.now()}.tmp`);
  const output = openSync(temporary, "wx", 0o600);
  try {
    const kept = keptBytes(manifest, file);
    for (const bytes of revise ? [revise(Buffer.concat([...kept]))] : kept) writeFileSync(output, bytes);
    if (durable) fsyncSync(output);
    return claim(temporary, target);
  } finally {
    closeSync(output);
    rmSync(temporary, { force: true });
  }
}
