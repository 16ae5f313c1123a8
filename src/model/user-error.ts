/** A failure that the user can fix. Its message names the cause and the remedy, and is shown without a stack trace. */
export class UserError extends Error {}

/** The code of a system or SQLite error, such as `ENOENT`. */
export function getErrorCode(error: unknown): string | undefined {
  return typeof error === "object" && error !== null && "code" in error && typeof error.code === "string"
    ? error.code
    : undefined;
}

const REASONS: Readonly<Record<string, string>> = {
  EACCES: "permission denied",
  EPERM: "permission denied",
  ENOENT: "no such file",
  ENOTDIR: "not a folder",
  EISDIR: "a folder, not a file",
  ELOOP: "a loop of symbolic links",
  ENOSPC: "disk full",
  EDQUOT: "disk quota used up",
  EFBIG: "file size limit reached",
  EROFS: "read-only disk",
  SQLITE_FULL: "disk full",
  SQLITE_IOERR_WRITE: "disk full, over a limit or failing",
  SQLITE_IOERR_SHMSIZE: "disk full, over a limit or failing",
};

/** Why something failed, in a few words. */
export function describeError(error: unknown): string {
  return REASONS[getErrorCode(error) ?? ""] ?? (error instanceof Error ? error.message : String(error));
}

/** A sandbox refuses a write with EROFS on Linux and with EPERM on macOS. File permissions give EACCES. */
export function isSandboxRefusal(error: unknown): boolean {
  return ["EROFS", "EPERM"].includes(getErrorCode(error) ?? "");
}

/** Whether a file could not be read or written, as opposed to a bug in `ah`. */
export const isStorageError = (error: unknown) =>
  error instanceof UserError || /^(E[A-Z]+$|SQLITE_(CANTOPEN|READONLY|FULL))/.test(getErrorCode(error) ?? "");
