/** Follows a session as it grows. */

import { listRoots } from "../../agents/roots.ts";
import type { Context } from "../../config/context.ts";
import { streamRawRecords } from "../../history/backups.ts";
import { type MessageParts, readMessages, type TranscriptMessage } from "../../history/messages.ts";
import type { Session } from "../../model/session.ts";
import { History } from "../../search/history.ts";
import { Index } from "../../store/database.ts";
import { watchAndSync } from "../../sync/watch-loop.ts";

/** Yields the session now, and again after each change to its agent's files. */
async function* watchSession(
  context: Context,
  indexPath: string,
  { agent, root, key }: Session,
): AsyncGenerator<[History, Session]> {
  const roots = listRoots(context.host, context.settings).filter((each) => each.agent === agent && each.path === root);
  for await (const _ of watchAndSync(indexPath, roots, {})) {
    const index = new Index(indexPath);
    try {
      index.beginRead();
      const history = new History(context, index);
      const session = history.catalog.findByKey(key);
      if (session) yield [history, session];
    } finally {
      index.close();
    }
  }
}

export async function* followMessages(
  { context, index }: History,
  start: Session,
  parts: MessageParts,
): AsyncGenerator<TranscriptMessage> {
  let shown = 0;
  // An open snapshot would stop SQLite from ever truncating the write-ahead log.
  index.close();
  for await (const [history, session] of watchSession(context, index.path, start)) {
    yield* readMessages(history, session, parts, shown);
    shown = session.entryCount;
  }
}

export async function* followRaw({ context, index }: History, start: Session): AsyncGenerator<Uint8Array> {
  let offset = 0;
  index.close();
  for await (const [, session] of watchSession(context, index.path, start)) {
    for await (const block of streamRawRecords(context, session, offset)) {
      offset += block.length;
      yield block;
    }
  }
}
