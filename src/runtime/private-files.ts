/** Reads files that only this user can have written. Windows has no such modes, and keeps a profile private itself. */
import { chmodSync, constants, fstatSync, readFileSync, type Stats, statSync } from "node:fs";
import { withOpenFile } from "./open-file.ts";

const WRITABLE_BY_OTHERS = 0o022;

const isOwn = ({ uid }: Stats) => !process.geteuid || uid === process.geteuid();
const isShared = ({ mode }: Stats) => process.geteuid !== undefined && (mode & WRITABLE_BY_OTHERS) !== 0;

/** Makes a folder of this user private if others can write to it. Throws if it is missing, or stays open to someone else. */
export function secureFolder(path: string): void {
  const stats = statSync(path);
  if (!isOwn(stats)) throw new Error(`${path} belongs to another user`);
  if (!isShared(stats)) return;
  chmodSync(path, 0o700);
  // Some file systems accept a new mode and ignore it.
  if (isShared(statSync(path))) throw new Error(`other users can write to ${path}`);
}

/** The open file is checked, not its path, so that it cannot be swapped between the check and the read. */
export function readPrivateFile(path: string): Buffer {
  return withOpenFile(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK, (file) => {
    const stats = fstatSync(file);
    if (!stats.isFile() || !isOwn(stats) || isShared(stats)) throw new Error(`another user could have written ${path}`);
    return readFileSync(file);
  });
}
