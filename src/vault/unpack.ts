/** Turns kept files back into files. */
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

/** The place of a path in a folder that stands for the whole disk. No path can lead out of it. */
export function mirrored(folder: string, path: string): string {
  const parts = path.slice(parse(path).root.length).split(/[/\\]/);
  return join(folder, ...parts.filter((part) => part !== ".."));
}

/** Gives a file a name that must be free. A link fails if it is not, where renaming would overwrite. */
function claim(temporary: string, target: string): boolean {
  try {
    linkSync(temporary, target);
    return true;
  } catch (error) {
    if (errorCode(error) === "EEXIST" || existsSync(target)) return false;
    // This file system has no links.
    renameSync(temporary, target);
    return true;
  }
}

type Unpacking = Readonly<{ durable?: boolean; revise?(bytes: Buffer): Buffer }>;

/** Writes a kept file whole or not at all, dated now. False if something is already there. */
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
