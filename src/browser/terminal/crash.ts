import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import { getCacheFolder, type Host } from "../../config/host.ts";
import { sanitizeLine, sanitizeText, shorten } from "../../model/safe-text.ts";
import { describeError, UserError } from "../../model/user-error.ts";

/** An error can quote a transcript, so the log is as private as the index. */
function writeLog(error: unknown, host: Host): string {
  const path = join(getCacheFolder(host), "crash.log");
  const heading = `${new Date().toISOString()} Node ${process.version} ${host.platform}`;
  try {
    mkdirSync(getCacheFolder(host), { recursive: true, mode: 0o700 });
    rmSync(path, { force: true });
    writeFileSync(path, sanitizeText(`${heading}\n${inspect(error)}\n`), { mode: 0o600 });
    return `details in ${path}`;
  } catch (failure) {
    return `cannot write ${path}: ${describeError(failure)}`;
  }
}

/** Logs an uncaught error, and returns the one line to print for it. */
export function reportCrash(error: unknown, host: Host): string {
  if (error instanceof UserError) return `ah: ${sanitizeLine(error.message)}\n`;
  return `ah crashed: ${shorten(sanitizeLine(describeError(error)), 200)} (${sanitizeLine(writeLog(error, host))})\n`;
}
