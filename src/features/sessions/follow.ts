/** Follows a session as it grows. */

import { listRoots } from "../../agents/roots.ts";
import { streamRawRecords } from "../../history/backups.ts";
import { type MessageParts, readMessages } from "../../history/messages.ts";
import type { Session } from "../../model/session.ts";
import { History } from "../../search/history.ts";
import { Index } from "../../store/database.ts";
import { watchAndSync } from "../../sync/watch-loop.ts";

/** Yields the session now, and again after each change to its agent's files. */
async function* watchSession({ context, index: opened }: History, start: Session): AsyncGenerator<[History, Session]> {
  const { agent, root, key } = start;
  // An open snapshot would stop SQLite from ever truncating the write-ahead log.
  opened.close();
  const roots = listRoots(context.host, context.settings).filter((each) => each.agent === agent && each.path === root);
  for await (const _ of watchAndSync(opened.path, roots, {})) {
    const index = new Index(opened.path);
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

export async function* followMessages(opened: History, start: Session, parts: MessageParts) {
  let shown = 0;
  for await (const [history, session] of watchSession(opened, start)) {
    yield* readMessages(history, session, parts, shown);
    shown = session.entryCount;
  }
}

export async function* followRaw(opened: History, start: Session): AsyncGenerator<Uint8Array> {
  let offset = 0;
  for await (const [, session] of watchSession(opened, start)) {
    for (const block of streamRawRecords(opened.context, session, offset)) {
      offset += block.length;
      yield block;
    }
  }
}
