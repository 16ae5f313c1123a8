/** Follows a session as it grows. */

import { rootsOf } from "../../agents/roots.ts";
import type { Context } from "../../config/context.ts";
import { rawOf } from "../../history/copies.ts";
import { type Message, messagesOf, type Parts } from "../../history/messages.ts";
import type { Session } from "../../model/session.ts";
import { History } from "../../search/history.ts";
import { Index } from "../../store/database.ts";
import { follow } from "../../sync/watch-loop.ts";

/** Yields the session now, and again after each change to its agent's files. */
async function* versionsOf(
  context: Context,
  indexPath: string,
  { agent, root, key }: Session,
): AsyncGenerator<[History, Session]> {
  const roots = rootsOf(context.host, context.settings).filter((each) => each.agent === agent && each.path === root);
  for await (const _ of follow(indexPath, roots, {})) {
    const index = new Index(indexPath);
    try {
      index.freeze();
      const history = new History(context, index);
      const session = history.catalog.withKey(key);
      if (session) yield [history, session];
    } finally {
      index.close();
    }
  }
}

export async function* followMessages(
  { context, index }: History,
  start: Session,
  parts: Parts,
): AsyncGenerator<Message> {
  let shown = 0;
  // An open snapshot would stop SQLite from ever truncating the write-ahead log.
  index.close();
  for await (const [history, session] of versionsOf(context, index.path, start)) {
    yield* messagesOf(history, session, parts, shown);
    shown = session.entryCount;
  }
}

export async function* followRaw({ context, index }: History, start: Session): AsyncGenerator<Uint8Array> {
  let offset = 0;
  index.close();
  for await (const [, session] of versionsOf(context, index.path, start)) {
    for await (const block of rawOf(context, session, offset)) {
      offset += block.length;
      yield block;
    }
  }
}
