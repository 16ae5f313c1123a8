/** Answers the library's calls with the commands' own functions. */

import type { Command } from "../command/declaration.ts";
import type { Run } from "../command/declare.ts";
import { UNHEARD } from "../command/declare.ts";
import type { AnyValues } from "../command/options.ts";
import type { Row } from "../command/result.ts";
import { SCOPE } from "../command/shared-options.ts";
import { find } from "../features/sessions/find.ts";
import { search } from "../features/sessions/search.ts";
import { sessionNamed, sessionsNamed } from "../history/named.ts";
import { projectName, sessionsIn } from "../history/scope.ts";
import { kindOf } from "../model/event.ts";
import { list, text } from "../model/json.ts";
import type { Session as Indexed } from "../model/session.ts";
import { UserError } from "../model/user-error.ts";
import type { History } from "../search/history.ts";
import { placeAt } from "../search/position.ts";
import { rewoundRanges } from "../store/calls.ts";
import type { Calls, Cursor, Method, Request, Stretch } from "./protocol.ts";
import type { Found, Match, Session } from "./types.ts";
import { textOf, valuesOf } from "./values.ts";

export type Question = Exclude<Method, "refresh">;
type Answerers = {
  [M in Question]: (...args: Parameters<Calls[M]>) => ReturnType<Calls[M]> | Promise<ReturnType<Calls[M]>>;
};

const FILTERS = Object.keys(SCOPE).filter((name) => name !== "all");
const STRETCH = 200;

function sessionOf(history: History, session: Indexed): Session {
  const { agent, id, path, title, cwd, branch, model, createdAt, modifiedAt } = session;
  const { subagent, parentId, forkedFrom, archived, kept, promptCount, toolCalls, toolErrors } = session;
  const { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens } = session;
  return {
    ...{ agent, id, path, title, project: projectName(session), cwd, branch, model, createdAt, modifiedAt },
    ...{ state: history.stateOf(session).state, running: history.liveOf(session) !== null },
    ...{ subagent, parentId, forkedFrom, archived, kept, promptCount, toolCalls, toolErrors },
    ...{ inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens },
  };
}

function stretchOf({ texts, index }: History, session: Indexed, { from, after }: Cursor): Stretch {
  if (!Number.isInteger(from) || from < 0)
    throw new UserError(`Invalid value '${from}' for from. It takes a whole number from 0 up.`);
  if (after !== undefined && texts.entry(session.row, from - 1)?.digest !== after)
    throw new UserError("The session was edited while its events were read. Read them again.");
  const ranges = rewoundRanges(index, session);
  const to = from + STRETCH;
  const entries = texts.entries(session.row, from, to);
  const events = entries.map(({ entry, number }) => ({
    ...entry,
    number,
    inherited: number < session.ownFrom,
    rewound: ranges.some(([start, end]) => number >= start && number < end),
  }));
  return { events, next: to < session.entryCount ? { from: to, after: entries.at(-1)?.digest } : null };
}

/** An instance is valid only until the index changes. */
export class Answers implements Answerers {
  readonly #history: History;
  readonly #byPath: ReadonlyMap<string, Indexed>;

  constructor(history: History) {
    this.#history = history;
    this.#byPath = new Map(history.catalog.sessions.map((session) => [`${session.agent}\n${session.path}`, session]));
  }

  to({ method, args }: Request<Question>): unknown {
    return Reflect.apply(this[method], this, args);
  }

  sessions(filters: unknown): Session[] {
    const history = this.#history;
    return sessionsIn(valuesOf(filters, SCOPE, FILTERS), history, Date.now()).map((each) => sessionOf(history, each));
  }

  session(name: unknown): Session | null {
    const [history, typed] = [this.#history, textOf(name, "session's name")];
    return sessionsNamed(typed, history).length === 0 ? null : sessionOf(history, sessionNamed(typed, history));
  }

  events(named: Pick<Session, "agent" | "path"> | string, cursor: Cursor): Stretch {
    const session = named instanceof Object ? this.#at(named.agent, named.path) : this.#named(named);
    return stretchOf(this.#history, session, cursor);
  }

  find(query: unknown, options: unknown): Promise<Found[]> {
    const values = valuesOf(options, find.options, [...FILTERS, "exact", "loose", "max_results", "snippet_length"]);
    // One argument with spaces in it would be a phrase.
    const words = textOf(query, "query").split(/\s/);
    return this.#rows(find, { ...values, max_results: values.max_results ?? 0, words }, (row) => ({
      session: sessionOf(this.#history, this.#at(row.agent, row.path)),
      match: this.#match(row, row.hit_path),
      missing: list(row.missing).flatMap((word) => text(word) ?? []),
      exact: row.exact === true,
    }));
  }

  search(pattern: unknown, options: unknown): Promise<Match[]> {
    const values = valuesOf(options, search.options, [...FILTERS, "kind", "max_matches", "snippet_length"]);
    const asked = { ...values, max_matches: values.max_matches ?? 0, pattern: textOf(pattern, "pattern") };
    return this.#rows(search, asked, (row) => this.#match(row, row.path));
  }

  #named(name: unknown): Indexed {
    return sessionNamed(textOf(name, "session's name"), this.#history);
  }

  #at(agent: unknown, path: unknown): Indexed {
    return this.#byPath.get(`${agent}\n${path}`) ?? this.#named(path);
  }

  #match({ agent, position, snippet }: Row, path: unknown): Match | null {
    if (typeof position !== "string" || typeof snippet !== "string") return null;
    const session = this.#at(agent, path);
    const { number, entry } = placeAt(this.#history.texts, session, position).stored;
    const kind = kindOf(entry);
    return kind && { session: sessionOf(this.#history, session), eventNumber: number, kind, snippet, position };
  }

  async #rows<T>(command: Command, values: AnyValues, convert: (row: Row) => T | null): Promise<T[]> {
    const { context, index } = this.#history;
    const history = async () => this.#history;
    const run: Run = { context, index, history, now: Date.now(), ...UNHEARD };
    const result = await command.run(values, run);
    const items: T[] = [];
    for await (const row of result.type === "rows" ? result.rows : []) {
      const item = convert(row);
      if (item) items.push(item);
    }
    return items;
  }
}
