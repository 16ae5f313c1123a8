/** What `--out` means in every command that has it. */
import { closeSync, openSync, readSync, statSync, writeFileSync } from "node:fs";
import { dirname, sep } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { expandPath, type Host } from "../config/host.ts";
import { describeError, getErrorCode, UserError } from "../model/user-error.ts";
import { writeNewFile } from "../runtime/atomic-write.ts";

export const STANDARD_OUTPUT = "-";
const START_BYTES = 4096;

/** `example` is a file name to suggest in the error message. */
export function resolveOutPath(typed: string, example: string, host: Host): string {
  if (typed === "" || typed.endsWith("/") || typed.endsWith(sep))
    throw new UserError(`--out takes the name of a file, as in ${typed}${example}.`);
  return expandPath(typed, host);
}

function readStart(path: string): string {
  const start = Buffer.alloc(START_BYTES);
  const file = openSync(path, "r");
  try {
    return start.toString("utf8", 0, readSync(file, start)).trimStart();
  } finally {
    closeSync(file);
  }
}

/**
 * Only its owner can read the file. One that exists is replaced only if it is empty, or begins with `ownStart` as the
 * same command's earlier output does.
 */
export function saveOutFile(path: string, text: string, ownStart?: string): void {
  try {
    const old = statSync(path, { throwIfNoEntry: false });
    if (old?.isFile() && old.size > 0) {
      if (ownStart === undefined) throw new Error("it exists already. Remove it or name another file");
      const start = readStart(path);
      const isBlank = start === "" && old.size < START_BYTES;
      if (!isBlank && !start.startsWith(ownStart))
        throw new Error("it holds something else. Remove it or name another file");
    }
    if (old && !old.isFile()) writeFileSync(path, text);
    else writeFileAtomic.sync(path, text, { mode: 0o600 });
  } catch (error) {
    throw toWriteError(path, error);
  }
}

/** Replaces nothing, not even an empty file or a link. Only its owner can read the file. */
export function saveNewFile(path: string, content: string | Uint8Array): void {
  try {
    writeNewFile(path, content);
  } catch (error) {
    throw toWriteError(
      path,
      getErrorCode(error) === "EEXIST" ? new Error("it exists already. Name another file") : error,
    );
  }
}

function toWriteError(path: string, error: unknown): UserError {
  const reason = getErrorCode(error) === "ENOENT" ? `there is no folder ${dirname(path)}` : describeError(error);
  return new UserError(`${path} was not written: ${reason}.`);
}
