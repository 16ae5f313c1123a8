import { getLiveState, listLiveSessions } from "../agents/live.ts";
import type { Context } from "../config/context.ts";
import { STALE_MS } from "../insights/state.ts";
import { History } from "../search/history.ts";
import type { Index } from "../store/database.ts";
import { listRecentRows, readSessions } from "../store/sessions.ts";
import { refreshIndex } from "../sync/refresh.ts";

/** Brings only the open and recent sessions up to date, and returns a history that holds just those. */
export async function openLiveHistory(context: Context, index: Index): Promise<History> {
  const history = new History(context, index, { promptsOnly: false });
  const roots = history.roots.filter(({ successor }) => successor === undefined);
  const live = listLiveSessions(roots);
  const since = Date.now() - STALE_MS;
  const ids = Array.from(live.values(), ({ id }) => id);
  const rows = listRecentRows(index, since, ids);
  // Where the agent itself says that a session works or waits, what it has written since changes nothing.
  const indexed = new Set(
    roots.flatMap((root) => readSessions(index, root, rows)).map((each) => getLiveState(live, each)),
  );
  const unsure = [...live].filter(([, each]) => !(indexed.has(each) && ["working", "waiting"].includes(each.state)));
  await refreshIndex(index, roots, { only: { live: new Map(unsure), since } });
  index.beginRead();
  history.rescan(live);
  history.catalog.beginWith(listRecentRows(index, since, ids));
  return history;
}
