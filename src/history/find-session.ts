/** Finds the one session that a command is about. */

import { expandPath } from "../config/host.ts";
import { getRealPath } from "../config/real-path.ts";
import { ONLY_PROMPTS_LEFT, type Session } from "../model/session.ts";
import { UserError } from "../model/user-error.ts";
import { createCopyLookup } from "../search/copies.ts";
import type { History } from "../search/history.ts";
import { createAmbiguityError } from "./ambiguity.ts";
import { parseRemoteSession } from "./remote-names.ts";
import {
  EmptySelectionError,
  explainEmptySelection,
  type SelectedSession,
  type SessionSelection,
  selectSessions,
} from "./select.ts";

/** Some id starts with almost any shorter text by chance, so a name such as `db` or `e2e` wins over that. */
const SHORTEST_SURE_PREFIX = 4;

/** An agent may compress a file after its path was printed. */
const stripZstdSuffix = (path: string) => path.replace(/\.zst$/, "");

function findByPath(name: string, sessions: readonly Session[], history: History): Session[] {
  const path = stripZstdSuffix(expandPath(name, history.context.host));
  const tail = path.slice(path.search(/[^/\\]*$/));
  const alike = sessions.filter((session) => stripZstdSuffix(session.path).endsWith(tail));
  const exact = alike.filter((session) => stripZstdSuffix(session.path) === path);
  const real = getRealPath(expandPath(name, history.context.host));
  return exact.length > 0 ? exact : alike.filter((session) => getRealPath(session.path) === real);
}

function findById(name: string, sessions: readonly Session[]): Session[] {
  const typed = name.toLowerCase();
  const listSpellings = ({ agent, id }: Session) => [id, `${agent}:${id}`].map((text) => text.toLowerCase());
  const hasPrefix = (session: Session) => {
    const [id = "", full = ""] = listSpellings(session);
    return id.startsWith(typed) || (typed.length > session.agent.length + 1 && full.startsWith(typed));
  };
  const started = sessions.filter(hasPrefix);
  const exact = started.filter((session) => listSpellings(session).includes(typed));
  return exact.length > 0 ? exact : started;
}

function describeAmbiguity(name: string, sessions: readonly Session[]): UserError {
  const ids = new Set(sessions.map(({ agent, id }) => `${agent}:${id}`));
  const getLabel = ({ agent, id, path }: Session) => (ids.size < sessions.length ? path : `${agent}:${id}`);
  const candidates = sessions.map((session) => ({ label: getLabel(session), title: session.title }));
  return createAmbiguityError(name, candidates);
}

/** A copy keeps its origin's title, which must not make that name ambiguous. */
function dropCopies(namesakes: Session[], { index }: History): Session[] {
  if (namesakes.length < 2) return namesakes;
  const findCopied = createCopyLookup(index, () => namesakes);
  return namesakes.filter((session) => !findCopied(session));
}

/** A named session is found wherever it is: of the filters, only `agent` applies. */
export function findSessionsByName(typed: string, history: History, agents?: readonly string[]): Session[] {
  const name = typed.trim();
  if (name === "")
    throw new UserError("The session's name is empty. Give an id, a name or a path, or leave it out for the newest.");
  const findAmong = (all: readonly Session[]) => {
    const sessions = all.filter(({ agent }) => agents?.some((id) => id.toLowerCase() === agent) ?? true);
    const withId = findById(name, sessions);
    const isId = name.length >= SHORTEST_SURE_PREFIX || withId.some(({ id }) => id.length === name.length);
    if (withId.length > 0 && isId) return withId;
    const withPath = findByPath(name, sessions, history);
    const found = withPath.length > 0 ? withPath : dropCopies(history.findByName(name, sessions), history);
    return found.length > 0 ? found : withId;
  };
  const found = findAmong(history.catalog.sessions);
  return found.length > 0 ? found : findAmong(history.catalog.promptsOnly);
}

/** `promptsOnly` means that the command also works on a session whose transcript is gone. */
type LookupOptions = Readonly<{ promptsOnly?: boolean }>;

export function resolveSession(
  typed: string,
  history: History,
  agents?: readonly string[],
  options: LookupOptions = {},
): Session {
  const name = typed.trim();
  const [session, ...others] = findSessionsByName(name, history, agents);
  if (!session) {
    const { withheld } = history.catalog;
    if (findById(name, withheld).length + findByPath(name, withheld, history).length > 0)
      throw new UserError(
        `The session '${name}' is not served to agents: the user hid, deleted or excluded it, or a session that it came from.`,
      );
    const remoteName = parseRemoteSession(name, history.context.settings)?.remote.name;
    const remedy = remoteName
      ? `This command works only locally: run it on ${remoteName}`
      : "ah log -a lists them with their ids";
    throw new UserError(`No session is named '${name}'${remoteName ? " here" : ""}. ${remedy}.`);
  }
  if (others.length > 0) throw describeAmbiguity(name, [session, ...others]);
  if (session.promptsOnly && !options.promptsOnly)
    throw new UserError(
      `This needs the whole session ${session.id}. ${ONLY_PROMPTS_LEFT} To read them: ah show ${session.id}`,
    );
  return session;
}

export async function resolveSessionOrNewest(
  values: SessionSelection & { session?: string },
  history: History,
  now: number,
  options?: LookupOptions,
): Promise<SelectedSession> {
  if (values.session !== undefined)
    return { session: resolveSession(values.session, history, values.agent, options), matched: null };
  const [newest] = await selectSessions(values, history, now, 1);
  if (!newest) throw new EmptySelectionError(await explainEmptySelection(values, history, now));
  return newest;
}

/** `example` is the command line up to the session's name. */
export function requireSessionName({ session }: Readonly<{ session?: string }>, example: string): string {
  if (session?.trim()) return session.trim();
  throw new UserError(`Name the session, as in: ${example} 3f2a9c1e. ah log lists the ids.`);
}
