import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import type { Context } from "../config/context.ts";
import { maskRecords } from "../insights/raw-secrets.ts";
import type { Range } from "../model/normalize.ts";
import type { Session } from "../model/session.ts";
import { getErrorCode } from "../model/user-error.ts";
import type { History } from "../search/history.ts";
import type { RegexMatcher } from "../search/regex-matcher.ts";
import { streamRawRecords } from "./backups.ts";

const BATCH_LENGTH = 1 << 20;
const KEY_LENGTH = 20_000;

async function* readLineBatches(context: Context, session: Session): AsyncGenerator<string[]> {
  const input = Readable.from(streamRawRecords(context, session), { objectMode: false });
  let batch: string[] = [];
  let length = 0;
  try {
    for await (const line of createInterface({ input, crlfDelay: Number.POSITIVE_INFINITY })) {
      batch.push(line);
      length += line.length;
      // A private key is recognized as a secret only when it is whole, so a batch must not end inside one.
      if (line.includes("-----BEGIN ") && line.length < KEY_LENGTH)
        length = Math.min(length, BATCH_LENGTH - KEY_LENGTH);
      if (length < BATCH_LENGTH) continue;
      yield batch;
      [batch, length] = [[], 0];
    }
    yield batch;
  } catch (error) {
    if (getErrorCode(error) !== "ENOENT") throw error;
  } finally {
    input.destroy();
  }
}

/** The first line of the agent's own records that matches. */
export async function findFirstRawMatch(
  { context, masked }: History,
  session: Session,
  matcher: RegexMatcher,
): Promise<{ text: string; range: Range } | undefined> {
  for await (const batch of readLineBatches(context, session)) {
    const lines = masked && batch.length > 0 ? maskRecords(batch.join("\n")).split("\n") : batch;
    const found = matcher.findRanges(lines, 1);
    const at = found.findIndex((ranges) => ranges.length > 0);
    const [text, range] = [lines[at], found[at]?.[0]];
    if (text !== undefined && range) return { text, range };
  }
  return undefined;
}
