import type { Context } from "../config/context.ts";
import type { Session } from "../model/session.ts";
import { UserError } from "../model/user-error.ts";
import { History } from "../search/history.ts";
import { locateIndex } from "../store/location.ts";
import { withIndex } from "../sync/open-index.ts";

/** Runs `work` on one session without refreshing the index. The caller must keep the index current by other means. */
export function withIndexedSession<T>(
  context: Context,
  key: string,
  options: Readonly<{ masked: boolean }>,
  work: (history: History, session: Session) => Promise<T>,
): Promise<T> {
  return withIndex(locateIndex(context.host).path, async (index) => {
    index.beginRead();
    const history = new History(context, index, options);
    const session = history.catalog.findByKey(key);
    if (!session) throw new UserError("This session is no longer there.");
    return work(history, session);
  });
}
