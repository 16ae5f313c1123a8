/** Writes private files so that a reader sees the old content or the new, and never a part. */
import { closeSync, existsSync, fsyncSync, linkSync, openSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { getErrorCode } from "../model/user-error.ts";

type Content = string | Uint8Array | Iterable<string | Uint8Array>;

type Options = Readonly<{
  /** Flushes the content to the disk before it takes the file's name. */
  durable?: boolean;
  /** Set to `false` to leave an existing file alone. */
  replace?: boolean;
  /** Set to `false` unless the caller is the only writer. A fixed temporary name lets the next write clean up after a crash. */
  locked?: boolean;
}>;

/** Fails if the file exists, and removes the file if writing fails. */
export function writeNewFile(path: string, content: Content, { durable = false } = {}): void {
  const file = openSync(path, "wx", 0o600);
  try {
    const isWhole = typeof content === "string" || content instanceof Uint8Array;
    for (const piece of isWhole ? [content] : content) writeFileSync(file, piece);
    if (durable) fsyncSync(file);
  } catch (error) {
    rmSync(path, { force: true });
    throw error;
  } finally {
    closeSync(file);
  }
}

/** A link fails on an existing name, whereas a rename overwrites it. */
function linkIfAbsent(temporary: string, path: string): boolean {
  try {
    linkSync(temporary, path);
  } catch (error) {
    if (getErrorCode(error) === "EEXIST" || existsSync(path)) return false;
    // This file system has no hard links.
    renameSync(temporary, path);
  }
  return true;
}

const nameTemporary = (path: string) =>
  join(dirname(path), `.ah-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`);

/** Returns false if the file exists and was not to be replaced. */
export function writeAtomically(path: string, content: Content, options: Options = {}): boolean {
  const { durable = true, replace = true, locked = true } = options;
  const temporary = locked ? `${path}.new` : nameTemporary(path);
  // A leftover would keep its owner and mode, or could be a link.
  if (locked) rmSync(temporary, { force: true });
  writeNewFile(temporary, content, { durable });
  try {
    if (!replace) return linkIfAbsent(temporary, path);
    renameSync(temporary, path);
    return true;
  } finally {
    rmSync(temporary, { force: true });
  }
}

const ENDING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** As `writeAtomically`, for a long job. Other work goes on between the pieces, and an interruption leaves no file. */
export async function streamAtomically(
  path: string,
  pieces: Iterable<string>,
  { replace }: Readonly<{ replace: boolean }>,
): Promise<boolean> {
  const temporary = nameTemporary(path);
  const cleanUp = () => {
    process.off("exit", cleanUp);
    for (const signal of ENDING_SIGNALS) process.off(signal, endProcess);
    rmSync(temporary, { force: true });
  };
  const endProcess = (signal: NodeJS.Signals) => {
    cleanUp();
    process.kill(process.pid, signal);
  };
  process.on("exit", cleanUp);
  // A listener that is there already decides what the signal does.
  for (const signal of ENDING_SIGNALS) if (process.listenerCount(signal) === 0) process.on(signal, endProcess);
  try {
    await writeFile(temporary, pieces, { flag: "wx", mode: 0o600 });
    if (!replace) return linkIfAbsent(temporary, path);
    renameSync(temporary, path);
    return true;
  } finally {
    cleanUp();
  }
}
