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

export function completeSessions(context: Context, typed: string): Completion[] {
  return readFromIndex(context, (history) => {
    const { sessions } = history.catalog;
    const shown = typed === "" ? sessions.filter(({ subagent }) => !subagent).slice(0, NEWEST) : sessions;
    const describe = ({ modifiedAt }: Session, text: string) => `${formatLocalTime(new Date(modifiedAt))} ${text}`;
    const ids = shown.flatMap((session): Completion[] => {
      const { agent, id, title } = session;
      const name = typed.startsWith(`${agent}:`) ? `${agent}:${id}` : id;
      return name.startsWith(typed) ? [[name, describe(session, shorten(title, TITLE_LENGTH))]] : [];
    });
    const names = sessions.flatMap((session): Completion[] => {
      const name = history.getName(session);
      if (!name?.startsWith(typed)) return [];
      // Agents generate a title of several words for most sessions, and those would bury the rest.
      const isChosen = history.isRenamed(session) || !name.includes(" ");
      return isChosen || (typed !== "" && ids.length === 0) ? [[name, describe(session, session.agent)]] : [];
    });
    return [...names, ...ids];
  });
}

export const completeSessionField =
  (get: (session: Session) => string | readonly string[] | null | undefined) => (context: Context) =>
    readFromIndex(context, ({ catalog }) =>
      catalog.sessions.flatMap((session) => get(session) ?? []).map((value) => [value]),
    );

export function completeTools(context: Context): Completion[] {
  return readFromIndex(context, ({ catalog, index }) =>
    catalog.sessions
      .slice(0, NEWEST)
      .flatMap((session) => listToolsUsed(index, session).map(([, name]): Completion => [name])),
  );
}
