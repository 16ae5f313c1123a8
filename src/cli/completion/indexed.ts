/** Completions that come from the index. Tab must answer at once, so nothing here refreshes it or waits. */
import { existsSync } from "node:fs";
import type { Context } from "../../config/context.ts";
import { projectName } from "../../history/scope.ts";
import { shorten } from "../../model/safe-text.ts";
import type { Session } from "../../model/session.ts";
import { History } from "../../search/history.ts";
import { toolsUsed } from "../../store/calls.ts";
import { Index } from "../../store/database.ts";
import { findWriteFault, usualIndexPath } from "../../store/location.ts";
import { localTime } from "../print/cells.ts";

export type Offer = readonly [value: string, description?: string];

/** The number of sessions that are offered for an empty word, and whose tool names are offered. */
const NEWEST = 50;
const TITLE_LENGTH = 60;

function fromIndex(context: Context, read: (history: History) => Offer[]): Offer[] {
  const path = usualIndexPath(context.host);
  if (findWriteFault(path) || !existsSync(path)) return [];
  const index = new Index(path, { asItStands: true });
  try {
    return index.snapshot(() => read(new History(context, index)));
  } finally {
    index.close();
  }
}

export function sessionIds(context: Context, typed: string): Offer[] {
  return fromIndex(context, ({ catalog: { sessions } }) => {
    const shown = typed === "" ? sessions.filter(({ subagent }) => !subagent).slice(0, NEWEST) : sessions;
    return shown.flatMap(({ agent, id, title, modifiedAt }): Offer[] => {
      const name = typed.startsWith(`${agent}:`) ? `${agent}:${id}` : id;
      return name.startsWith(typed)
        ? [[name, `${localTime(new Date(modifiedAt))} ${shorten(title, TITLE_LENGTH)}`]]
        : [];
    });
  });
}

const ofSessions = (get: (session: Session) => string | null) => (context: Context) =>
  fromIndex(context, ({ catalog }) => catalog.sessions.map((session) => [get(session) ?? ""]));

export const projects = ofSessions(projectName);
export const branches = ofSessions(({ branch }) => branch);
export const models = ofSessions(({ model }) => model);

export function tools(context: Context): Offer[] {
  return fromIndex(context, ({ catalog, index }) =>
    catalog.sessions.slice(0, NEWEST).flatMap((session) => toolsUsed(index, session).map(([, name]): Offer => [name])),
  );
}
