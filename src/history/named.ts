/** Finds the one session that a command is about. */

import { expandPath } from "../config/host.ts";
import { realPath } from "../config/real-path.ts";
import { ONLY_PROMPTS_LEFT, type Session } from "../model/session.ts";
import { UserError } from "../model/user-error.ts";
import type { History } from "../search/history.ts";
import { ambiguousName } from "./ambiguity.ts";
import { remoteSession } from "./remote-names.ts";
import { nothingSelected, type Selected, type Selection, select } from "./select.ts";

/** An agent may compress a file after its path was printed. */
const unpacked = (path: string) => path.replace(/\.zst$/, "");

function byPath(name: string, sessions: readonly Session[], history: History): Session[] {
  const path = unpacked(expandPath(name, history.context.host));
  const tail = path.slice(path.search(/[^/\\]*$/));
  const alike = sessions.filter((session) => unpacked(session.path).endsWith(tail));
  const exact = alike.filter((session) => unpacked(session.path) === path);
  const real = realPath(expandPath(name, history.context.host));
  return exact.length > 0 ? exact : alike.filter((session) => realPath(session.path) === real);
}

function byId(name: string, sessions: readonly Session[]): Session[] {
  const typed = name.toLowerCase();
  const spellings = ({ agent, id }: Session) => [id, `${agent}:${id}`].map((text) => text.toLowerCase());
  const starts = (session: Session) => {
    const [id = "", full = ""] = spellings(session);
    return id.startsWith(typed) || (typed.length > session.agent.length + 1 && full.startsWith(typed));
  };
  const started = sessions.filter(starts);
  const exact = started.filter((session) => spellings(session).includes(typed));
  return exact.length > 0 ? exact : started;
}

function ambiguity(name: string, candidates: readonly Session[]): UserError {
  const ids = new Set(candidates.map(({ agent, id }) => `${agent}:${id}`));
  const label = ({ agent, id, path }: Session) => (ids.size < candidates.length ? path : `${agent}:${id}`);
  return ambiguousName(
    name,
    candidates.map((session) => ({ label: label(session), title: session.title })),
  );
}

/** A named session is found wherever it is: of the filters, only `agent` applies. */
export function sessionsNamed(typed: string, history: History, agents?: readonly string[]): Session[] {
  const name = typed.trim();
  if (name === "")
    throw new UserError("The session's name is empty. Give an id or a path, or leave it out for the newest.");
  const findAmong = (all: readonly Session[]) => {
    const sessions = all.filter(({ agent }) => agents?.some((id) => id.toLowerCase() === agent) ?? true);
    const withId = byId(name, sessions);
    return withId.length > 0 ? withId : byPath(name, sessions, history);
  };
  const found = findAmong(history.catalog.sessions);
  return found.length > 0 ? found : findAmong(history.catalog.promptsOnly);
}

/** `promptsOnly` means that the command also works on a session whose transcript is gone. */
type Naming = Readonly<{ promptsOnly?: boolean }>;

export function sessionNamed(
  typed: string,
  history: History,
  agents?: readonly string[],
  naming: Naming = {},
): Session {
  const name = typed.trim();
  const [session, ...others] = sessionsNamed(name, history, agents);
  if (!session) {
    const { withheld } = history.catalog;
    if (byId(name, withheld).length + byPath(name, withheld, history).length > 0)
      throw new UserError(
        `The session '${name}' is not served to agents: the user hid, deleted or excluded it, or a session that it came from.`,
      );
    const far = remoteSession(name, history.context.settings)?.remote.name;
    const remedy = far ? `This command works only locally: run it on ${far}` : "ah log -a lists them with their ids";
    throw new UserError(`No session is named '${name}'${far ? " here" : ""}. ${remedy}.`);
  }
  if (others.length > 0) throw ambiguity(name, [session, ...others]);
  if (session.promptsOnly && !naming.promptsOnly)
    throw new UserError(
      `This needs the whole session ${session.id}. ${ONLY_PROMPTS_LEFT} To read them: ah show ${session.id}`,
    );
  return session;
}

export async function namedOrNewest(
  values: Selection & { session?: string },
  history: History,
  now: number,
  naming?: Naming,
): Promise<Selected> {
  if (values.session !== undefined)
    return { session: sessionNamed(values.session, history, values.agent, naming), matched: null };
  const [newest] = await select(values, history, now, 1);
  if (!newest) throw new UserError(await nothingSelected(values, history, now));
  return newest;
}

/** `example` is the command line up to the session's name. */
export function requiredName({ session }: Readonly<{ session?: string }>, example: string): string {
  if (session?.trim()) return session.trim();
  throw new UserError(`Name the session, as in: ${example} 3f2a9c1e. ah log lists the ids.`);
}
