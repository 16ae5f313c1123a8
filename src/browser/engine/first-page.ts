/** Builds the top of the list from the newest sessions alone, because loading a large history takes many frames. */

import { isSameFolder } from "../../config/same-folder.ts";
import { buildLiveBoard } from "../../history/live-activity.ts";
import { runToCompletion } from "../../model/resumable.ts";
import { CompiledQuery } from "../../search/compiled-query.ts";
import type { History } from "../../search/history.ts";
import { HitCache } from "../../search/hit-cache.ts";
import { findRowsByKey, getHighestRow, listNewestRows, listSessionFolders } from "../../store/sessions.ts";
import { needsAllMatches } from "../../view/list/order.ts";
import type { Listing, ListRequest } from "../../view/protocol.ts";
import { Lister } from "./lister.ts";

/** A smaller history loads completely in about the same time. */
const MANY_SESSIONS = 1000;
/** Enough for a tall screen's rows and their subagents. */
const NEWEST = 100;

function listProjectRows(history: History): number[] {
  const { cwd, home } = history.context.host;
  const { projectKey, repository } = history.getFolder(cwd);
  if (isSameFolder(cwd, home) && repository === null) return [];
  const folders = listSessionFolders(history.index).filter(
    (folder) => history.getFolder(folder).projectKey === projectKey,
  );
  return listNewestRows(history.index, NEWEST, folders);
}

/** Returns null if it would save no time. The catalog stays partial until its first update. */
export function buildFirstPage(history: History, request: ListRequest): Listing | null {
  const { index, catalog } = history;
  if (request.query !== "" || request.showAll || request.liveOnly || getHighestRow(index) < MANY_SESSIONS) return null;
  if (needsAllMatches(request)) return null;
  catalog.beginWith([
    ...findRowsByKey(index, history.pinned),
    ...listProjectRows(history),
    ...listNewestRows(index, NEWEST),
  ]);

  const now = Date.now();
  const hits = new HitCache(new CompiledQuery("", history, now), () => catalog.trees);
  const context = { history, trees: catalog.trees, now };
  let firstPage: Listing | null = null;
  const send = (listing: Listing) => {
    if (listing.rows.length > 0) firstPage = { ...listing, settled: false, done: false };
  };
  const listener = { indexed: false, scores: null, live: buildLiveBoard(history, now), send };
  runToCompletion(new Lister(request, hits, context, listener).search(false));
  return firstPage;
}
