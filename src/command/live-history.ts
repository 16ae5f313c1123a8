import { listLiveSessions } from "../agents/live.ts";
import type { Context } from "../config/context.ts";
import { STALE_MS } from "../insights/state.ts";
import { History } from "../search/history.ts";
import type { Index } from "../store/database.ts";
import { listRecentRows } from "../store/sessions.ts";
import { refreshIndex } from "../sync/refresh.ts";

/** Brings only the open and recent sessions up to date, and returns a history that holds just those. */
export async function openLiveHistory(context: Context, index: Index): Promise<History> {
  const history = new History(context, index, { promptsOnly: false });
  const roots = history.roots.filter(({ successor }) => successor === undefined);
  const live = listLiveSessions(roots);
  const since = Date.now() - STALE_MS;
  await refreshIndex(index, roots, { only: { live, since } });
  index.beginRead();
  history.rescan(live);
  history.catalog.beginWith(
    listRecentRows(
      index,
      since,
      Array.from(live.values(), ({ id }) => id),
    ),
  );
  return history;
}
