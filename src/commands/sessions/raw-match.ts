import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import type { Context } from "../../config/context.ts";
import type { Range } from "../../model/fold.ts";
import type { Session } from "../../model/session.ts";
import { errorCode } from "../../model/user-error.ts";
import type { Matcher } from "../../search/matcher.ts";
import { rawOf } from "./copies.ts";

const BATCH_LENGTH = 1 << 20;

async function* batchesOf(context: Context, session: Session): AsyncGenerator<string[]> {
  const input = Readable.from(rawOf(context, session), { objectMode: false });
  let batch: string[] = [];
  let length = 0;
  try {
    for await (const line of createInterface({ input, crlfDelay: Number.POSITIVE_INFINITY })) {
      batch.push(line);
      length += line.length;
      if (length < BATCH_LENGTH) continue;
      yield batch;
      [batch, length] = [[], 0];
    }
    yield batch;
  } catch (error) {
    if (errorCode(error) !== "ENOENT") throw error;
  } finally {
    input.destroy();
  }
}

/** The first line of the agent's own records that matches. */
export async function firstRawMatch(
  context: Context,
  session: Session,
  matcher: Matcher,
): Promise<{ text: string; range: Range } | undefined> {
  for await (const lines of batchesOf(context, session)) {
    const found = matcher.ranges(lines, 1);
    const at = found.findIndex((ranges) => ranges.length > 0);
    const [text, range] = [lines[at], found[at]?.[0]];
    if (text !== undefined && range) return { text, range };
  }
  return undefined;
}
