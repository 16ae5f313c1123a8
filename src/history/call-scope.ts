/** The sessions whose calls are looked at, and the filters that every preset shares. */

import type { Session } from "../model/session.ts";
import type { History } from "../search/history.ts";
import { Occurrences } from "../search/occurrences.ts";
import { type CallFilter, type CallRecord, readCallRecords } from "../store/call-records.ts";
import { IndexedCall } from "./call.ts";
import { checkTool, createScopeFilter, createTimeFilter, type Scope } from "./scope.ts";
import { createMatcher } from "./select.ts";

/** The options that filter calls. */
export type CallOptions = Scope &
  Readonly<{ action?: readonly string[]; outcome?: readonly string[]; query?: string; limit?: number }>;

const EVERYWHERE = { all: true, here: false, dir: undefined } as const;

/** The time, tool and file options apply to calls here, so they must not filter the sessions. */
function toSessionScope(values: CallOptions): Scope {
  return { ...values, since: undefined, until: undefined, tool: undefined, file: undefined, subagents: true };
}

export class ScopedCalls<Values extends CallOptions = CallOptions> {
  readonly #sessions = new Map<number, Session>();
  readonly #inPeriod: (at: number) => boolean;

  /** `only` is the session that `--session` names. */
  constructor(
    readonly history: History,
    readonly values: Values,
    readonly now: number,
    readonly only?: Session,
  ) {
    checkTool(values.tool);
    this.#inPeriod = createTimeFilter(values, now);
    const inScope = createScopeFilter(toSessionScope(only ? { ...values, ...EVERYWHERE } : values), history, now);
    const isBelow = (session?: Session): boolean =>
      session !== undefined && (session.row === only?.row || isBelow(history.catalog.getParent(session)));
    for (const session of history.catalog.sessions) {
      const top = session.subagent ? history.catalog.getTree(session).session : session;
      if (inScope(top) && (!only || isBelow(session))) this.#sessions.set(session.row, session);
    }
  }

  /** Returns the same scope without its folder restriction. */
  widenToAllFolders(): ScopedCalls<Values> {
    return new ScopedCalls(this.history, { ...this.values, ...EVERYWHERE }, this.now, this.only);
  }

  get rows(): number[] {
    return [...this.#sessions.keys()];
  }

  has(session: Session): boolean {
    return this.#sessions.has(session.row);
  }

  /**
   * Returns undefined if a filter excludes the call, or if a fork inherited it, since it then belongs to the original
   * session.
   */
  toCall(record: CallRecord): IndexedCall | undefined {
    const { tool, action } = this.values;
    const session = this.#sessions.get(record.source);
    if (!session || record.entry < session.ownFrom || !this.#inPeriod(record.at ?? session.modifiedAt))
      return undefined;
    if (tool !== undefined && record.name.toLowerCase() !== tool.toLowerCase()) return undefined;
    return action && !action.includes(record.action) ? undefined : new IndexedCall(this.history, session, record);
  }

  listCalls(filter?: CallFilter): IndexedCall[] {
    return readCallRecords(this.history.index, this.rows, filter).flatMap((record) => this.toCall(record) ?? []);
  }

  /** Applies `-n`. As in other commands, it counts the sessions that pass the filters, before `-q` is applied. */
  limitToNewestSessions<Item extends Readonly<{ call: IndexedCall }>>(items: Item[]): Item[] {
    const { limit, outcome } = this.values;
    if (!limit) return items;
    const left = items.filter(({ call }) => !outcome || outcome.includes(call.outcome));
    const rows = new Set(left.map(({ call }) => call.top.row));
    const newest = new Set(
      this.history.catalog.sessions.flatMap(({ row }) => (rows.has(row) ? row : [])).slice(0, limit),
    );
    return left.filter(({ call }) => newest.has(call.top.row));
  }

  /**
   * Creates the filters that read text. They are slow, so callers apply them last and stop once they have enough rows.
   */
  createTextFilter(): (call: IndexedCall) => boolean {
    const { outcome, query } = this.values;
    const occurrences =
      query === undefined
        ? null
        : new Occurrences(this.history.texts, createMatcher(query), ["tool-input", "tool-output"]);
    const matching = new Map<Session, Set<number | null>>();
    const matches = ({ session, record }: IndexedCall) => {
      const entries =
        matching.get(session) ?? new Set(Array.from(occurrences?.findAll(session) ?? [], ({ number }) => number));
      matching.set(session, entries);
      return entries.has(record.entry) || entries.has(record.result);
    };
    return (call) => (!occurrences || matches(call)) && (!outcome || outcome.includes(call.outcome));
  }
}
