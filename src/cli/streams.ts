/** Standard output and error, as a command line uses them. */
import { once } from "node:events";
import { formatNumber } from "../model/amounts.ts";
import { sanitizeText, splitIntoParts } from "../model/safe-text.ts";
import { describeError, getErrorCode } from "../model/user-error.ts";
import type { RefreshProgress } from "../sync/refresh.ts";

const BUFFER_LENGTH = 64 * 1024;
/** A wait that is over sooner shows nothing. */
const QUIET_MS = 300;

export function warn(text: string): void {
  process.stderr.write(`${sanitizeText(text)}\n`);
}

/** A reader that closes the pipe early, such as `head`, is not an error. */
export function endQuietlyOnClosedPipe(): void {
  process.stdout.on("error", (error) => {
    if (getErrorCode(error) !== "EPIPE") warn(`Cannot write the output: ${describeError(error)}.`);
    process.exit(getErrorCode(error) === "EPIPE" ? 0 : 1);
  });
}

/** Long text goes in parts, since each write makes a copy of up to three times its length. */
export async function writeOut(data: string | Uint8Array): Promise<void> {
  for (const part of typeof data === "string" ? splitIntoParts(data) : [data])
    if (!process.stdout.write(part)) await once(process.stdout, "drain");
}

/** Gathers text into large writes. */
export class OutputBuffer {
  #buffer = "";
  #written = 0;
  #toSkip = 0;

  /** The same text is about to come again from its start, and what was written of it must not be repeated. */
  restart(): void {
    this.#buffer = "";
    this.#toSkip = this.#written;
  }

  /** Says whether it is time to flush. */
  add(text: string, enough = BUFFER_LENGTH): boolean {
    this.#buffer += text;
    return this.#buffer.length >= enough;
  }

  /** Empties the buffer, and returns the part that has not been written before. */
  take(): string {
    const text = this.#buffer.slice(this.#toSkip);
    this.#toSkip = Math.max(0, this.#toSkip - this.#buffer.length);
    this.#written += text.length;
    this.#buffer = "";
    return text;
  }
}

/** Shows how far indexing has come, on one line of a terminal's standard error. */
export function createProgressLine(): (progress: RefreshProgress | null) => void {
  let since: number | undefined;
  let shown = "";
  return (progress) => {
    since ??= performance.now();
    if (!process.stderr.isTTY || process.env.TERM === "dumb" || performance.now() - since < QUIET_MS) return;
    const reading =
      progress &&
      `${progress.backingUp ? "Keeping copies" : "Reading the history"}: ${formatNumber(progress.done)} of ${formatNumber(progress.total)} files`;
    const line = progress?.waiting ? "Waiting for another ah to finish reading the history" : (reading ?? "");
    if (line !== shown) process.stderr.write(`\r\x1b[K${line.slice(0, (process.stderr.columns || 80) - 1)}`);
    shown = line;
  };
}
