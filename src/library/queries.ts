/** Answers the library's calls with the commands' own functions. */

import { type CommandContext, SILENT_CALLER } from "../command/command-context.ts";
import type { Command } from "../command/declaration.ts";
import type { AnyValues } from "../command/options.ts";
import type { Row } from "../command/result.ts";
import { SCOPE } from "../command/shared-options.ts";
import { find } from "../features/sessions/find.ts";
import { search } from "../features/sessions/search.ts";
import { addTracing, traceWhyFilters } from "../features/why/with-tracing.ts";
import { findSessionsByName, resolveSession } from "../history/find-session.ts";
import { getProjectName, listSessionsInScope } from "../history/scope.ts";
import { getEntryKind } from "../model/event.ts";
import { asTexts } from "../model/json.ts";
import type { Session as Indexed } from "../model/session.ts";
import { UserError } from "../model/user-error.ts";
import type { History } from "../search/history.ts";
import { resolvePosition } from "../search/position.ts";
import { createRewoundTest } from "../store/calls.ts";
import type { EventCursor, EventPage, LibraryCalls, LibraryMethod, LibraryRequest } from "./protocol.ts";
import type { Found, Match, Session } from "./types.ts";
import { requireString, toCommandValues } from "./values.ts";

export type QueryMethod = Exclude<LibraryMethod, "refresh">;
type Answer<M extends QueryMethod> = ReturnType<LibraryCalls[M]> | Promise<ReturnType<LibraryCalls[M]>>;
type QueryHandlers = { [M in QueryMethod]: (...args: Parameters<LibraryCalls[M]>) => Answer<M> };

const FILTERS = Object.keys(SCOPE).filter((name) => name !== "all");
const EVENTS_PER_PAGE = 200;

function toPublicSession(history: History, session: Indexed): Session {
  const { agent, id, path, title, cwd, branch, model, createdAt, modifiedAt } = session;
  const { subagent, parentId, forkedFrom, archived, kept, promptCount, toolCalls, toolErrors, tags = [] } = session;
  const { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens } = session;
  return {
    ...{ agent, id, path, title, project: getProjectName(session), cwd, branch, model, createdAt, modifiedAt },
    ...{ state: history.getState(session).state, running: history.getLiveSession(session) !== null },
    ...{ subagent, parentId, forkedFrom, archived, kept, promptCount, toolCalls, toolErrors, tags },
    ...{ inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens },
  };
}

function readEventPage({ texts, index }: History, session: Indexed, { from, after }: EventCursor): EventPage {
  if (!Number.isInteger(from) || from < 0)
    throw new UserError(`Invalid value '${from}' for from. It takes a whole number from 0 up.`);
  if (after !== undefined && texts.readEntry(session.row, from - 1)?.getDigest() !== after)
    throw new UserError("The session was edited while its events were read. Read them again.");
  const isRewound = createRewoundTest(index, session);
  const to = from + EVENTS_PER_PAGE;
  const entries = texts.readEntries(session.row, from, to);
  const events = entries.map(({ entry, number }) => ({
    ...entry,
    number,
    inherited: number < session.ownFrom,
    rewound: isRewound(number),
  }));
  return { events, next: to < session.entryCount ? { from: to, after: entries.at(-1)?.getDigest() } : null };
}

/** An instance is valid only until the index changes. */
export class LibraryQueries implements QueryHandlers {
  readonly #history: History;
  readonly #byPath: ReadonlyMap<string, Indexed>;

  constructor(history: History) {
    this.#history = history;
    this.#byPath = new Map(history.catalog.sessions.map((session) => [`${session.agent}\n${session.path}`, session]));
  }

  dispatch({ method, args }: LibraryRequest<QueryMethod>): unknown {
    return Reflect.apply(this[method], this, args);
  }

  async sessions(filters: unknown): Promise<Session[]> {
    const values = toCommandValues(filters, SCOPE, FILTERS);
    await traceWhyFilters(values, this.#history);
    const sessions = listSessionsInScope(values, this.#history, Date.now());
    return sessions.map((session) => toPublicSession(this.#history, session));
  }

  session(name: unknown): Session | null {
    if (findSessionsByName(requireString(name, "session's name"), this.#history).length === 0) return null;
    return toPublicSession(this.#history, this.#findByName(name));
  }

  events(named: Pick<Session, "agent" | "path"> | string, cursor: EventCursor): EventPage {
    const session = named instanceof Object ? this.#findByPath(named.agent, named.path) : this.#findByName(named);
    return readEventPage(this.#history, session, cursor);
  }

  find(query: unknown, options: unknown): Promise<Found[]> {
    const names = [...FILTERS, "exact", "loose", "max_results", "snippet_length"];
    const values = toCommandValues(options, find.options, names);
    // One argument with spaces in it would be a phrase.
    const words = requireString(query, "query").split(/\s/);
    return this.#collectRows(find, { ...values, max_results: values.max_results ?? 0, words }, (row) => ({
      session: toPublicSession(this.#history, this.#findByPath(row.agent, row.path)),
      match: this.#toMatch(row, row.hit_path),
      missing: asTexts(row.missing),
      exact: row.exact === true,
    }));
  }

  search(pattern: unknown, options: unknown): Promise<Match[]> {
    const values = toCommandValues(options, search.options, [...FILTERS, "kind", "max_matches", "snippet_length"]);
    const asked = { ...values, max_matches: values.max_matches ?? 0, pattern: requireString(pattern, "pattern") };
    return this.#collectRows(search, asked, (row) => this.#toMatch(row, row.path));
  }

  #findByName(name: unknown): Indexed {
    return resolveSession(requireString(name, "session's name"), this.#history);
  }

  #findByPath(agent: unknown, path: unknown): Indexed {
    return this.#byPath.get(`${agent}\n${path}`) ?? this.#findByName(path);
  }

  #toMatch({ agent, position, snippet }: Row, path: unknown): Match | null {
    if (typeof position !== "string" || typeof snippet !== "string") return null;
    const session = this.#findByPath(agent, path);
    const { number, entry } = resolvePosition(this.#history.texts, session, position).stored;
    const kind = getEntryKind(entry);
    return kind && { session: toPublicSession(this.#history, session), eventNumber: number, kind, snippet, position };
  }

  async #collectRows<T>(command: Command, values: AnyValues, convert: (row: Row) => T | null): Promise<T[]> {
    const { context, index } = this.#history;
    const history = async () => this.#history;
    const run: CommandContext = { context, index, history, now: Date.now(), ...SILENT_CALLER };
    const result = await addTracing(command).run(values, run);
    const items: T[] = [];
    for await (const row of result.type === "rows" ? result.rows : []) {
      const item = convert(row);
      if (item) items.push(item);
    }
    return items;
  }
}
