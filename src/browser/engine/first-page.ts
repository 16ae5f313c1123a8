/** Builds the top of the list from the newest sessions alone, because loading a large history takes many frames. */

import { isSameFolder } from "../../config/same-folder.ts";
import { finish } from "../../model/resumable.ts";
import { CompiledQuery } from "../../search/compiled-query.ts";
import type { History } from "../../search/history.ts";
import { Findings } from "../../search/hit-cache.ts";
import { highestRow, newestRows, rowsWithKeys, sessionFolders } from "../../store/sessions.ts";
import type { Listing, ListRequest } from "../../view/protocol.ts";
import { Lister } from "./lister.ts";

/** A smaller history loads completely in about the same time. */
const MANY_SESSIONS = 1000;
/** Enough for a tall screen's rows and their subagents. */
const NEWEST = 100;

function rowsOfProject(history: History): number[] {
  const { cwd, home } = history.context.host;
  const { projectKey, repository } = history.folder(cwd);
  if (isSameFolder(cwd, home) && repository === null) return [];
  const folders = sessionFolders(history.index).filter((folder) => history.folder(folder).projectKey === projectKey);
  return newestRows(history.index, NEWEST, folders);
}

/** Returns null if it would save no time. The catalog stays partial until its first update. */
export function glimpseOf(history: History, request: ListRequest): Listing | null {
  const { index, catalog } = history;
  if (request.query !== "" || request.showAll || highestRow(index) < MANY_SESSIONS) return null;
  catalog.beginWith([...rowsWithKeys(index, history.pinned), ...rowsOfProject(history), ...newestRows(index, NEWEST)]);

  const now = Date.now();
  const findings = new Findings(new CompiledQuery("", history, now), () => catalog.families);
  const context = { history, families: catalog.families, now };
  let glimpse: Listing | null = null;
  const send = (listing: Listing) => {
    if (listing.rows.length > 0) glimpse = { ...listing, settled: false, done: false };
  };
  const listener = { indexed: false, nearness: null, send };
  finish(new Lister(request, findings, context, listener).search(false));
  return glimpse;
}
