import type { Context } from "../config/context.ts";
import type { Session } from "../model/session.ts";
import { UserError } from "../model/user-error.ts";
import { History } from "../search/history.ts";
import { locateIndex } from "../store/location.ts";
import { withIndex } from "../sync/open-index.ts";

type Options = Readonly<{ masked: boolean }>;

/** Runs `work` without refreshing the index. The caller must keep the index current by other means. */
export function withIndexedHistory<T>(context: Context, options: Options, work: (history: History) => Promise<T>) {
  return withIndex(locateIndex(context.host).path, async (index) => {
    index.beginRead();
    return work(new History(context, index, options));
  });
}

export function getIndexedSession({ catalog }: History, key: string): Session {
  const session = catalog.findByKey(key);
  if (!session) throw new UserError("This session is no longer there.");
  return session;
}

export function withIndexedSession<T>(
  context: Context,
  key: string,
  options: Options,
  work: (history: History, session: Session) => Promise<T>,
): Promise<T> {
  return withIndexedHistory(context, options, (history) => work(history, getIndexedSession(history, key)));
}
