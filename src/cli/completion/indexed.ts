/** Completions that come from the index. Tab must answer at once, so nothing here refreshes it or waits. */
import { existsSync } from "node:fs";
import type { Context } from "../../config/context.ts";
import { shorten } from "../../model/safe-text.ts";
import type { Session } from "../../model/session.ts";
import { formatLocalTime } from "../../model/time-spec.ts";
import { History } from "../../search/history.ts";
import { listToolsUsed } from "../../store/calls.ts";
import { Index } from "../../store/database.ts";
import { findWriteFailure, getDefaultIndexPath } from "../../store/location.ts";

export type Completion = readonly [value: string, description?: string];

/** The number of sessions that are offered for an empty word, and whose tool names are offered. */
const NEWEST = 50;
const TITLE_LENGTH = 60;

function readFromIndex(context: Context, read: (history: History) => Completion[]): Completion[] {
  const path = getDefaultIndexPath(context.host);
  if (findWriteFailure(path) || !existsSync(path)) return [];
  const index = new Index(path, { asItStands: true });
  try {
    return index.withSnapshot(() => read(new History(context, index)));
  } finally {
    index.close();
  }
}

export function completeSessionIds(context: Context, typed: string): Completion[] {
  return readFromIndex(context, ({ catalog: { sessions } }) => {
    const shown = typed === "" ? sessions.filter(({ subagent }) => !subagent).slice(0, NEWEST) : sessions;
    return shown.flatMap(({ agent, id, title, modifiedAt }): Completion[] => {
      const name = typed.startsWith(`${agent}:`) ? `${agent}:${id}` : id;
      if (!name.startsWith(typed)) return [];
      return [[name, `${formatLocalTime(new Date(modifiedAt))} ${shorten(title, TITLE_LENGTH)}`]];
    });
  });
}

export const completeSessionField = (get: (session: Session) => string | null) => (context: Context) =>
  readFromIndex(context, ({ catalog }) => catalog.sessions.map((session) => [get(session) ?? ""]));

export function completeTools(context: Context): Completion[] {
  return readFromIndex(context, ({ catalog, index }) =>
    catalog.sessions
      .slice(0, NEWEST)
      .flatMap((session) => listToolsUsed(index, session).map(([, name]): Completion => [name])),
  );
}
