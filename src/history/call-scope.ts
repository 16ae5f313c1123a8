/** The sessions whose calls are looked at, and the filters that every preset shares. */

import { memoize } from "../model/memoize.ts";
import type { Session } from "../model/session.ts";
import type { History } from "../search/history.ts";
import { Occurrences } from "../search/occurrences.ts";
import {
  type CallFilter,
  type CallRecord,
  listLastCallTimes,
  readCallRecords,
  SESSIONS_PER_BATCH,
} from "../store/call-records.ts";
import { IndexedCall } from "./call.ts";
import { checkTool, createScopeFilter, createTimeFilter, type Scope } from "./scope.ts";
import { createMatcher } from "./select.ts";

/** The options that filter calls. */
export type CallOptions = Scope &
  Readonly<{ action?: readonly string[]; outcome?: readonly string[]; query?: string; limit?: number }>;

const EVERYWHERE = { all: true, here: false, dir: undefined } as const;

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
    // The time, tool and file options apply to calls here, so they must not filter the sessions.
    const ofSessions = { ...values, since: undefined, until: undefined, tool: undefined, file: undefined };
    const inScope = createScopeFilter({ ...ofSessions, subagents: true, ...(only && EVERYWHERE) }, history, now);
    const isBelow = (session?: Session): boolean =>
      session !== undefined && (session.row === only?.row || isBelow(history.catalog.getParent(session)));
    for (const session of history.catalog.sessions) {
      const top = session.subagent ? history.catalog.getTree(session).session : session;
      if (inScope(top) && (!only || isBelow(session))) this.#sessions.set(session.row, session);
    }
  }

  widenToAllFolders(): ScopedCalls<Values> {
    return new ScopedCalls(this.history, { ...this.values, ...EVERYWHERE }, this.now, this.only);
  }

  get rows(): number[] {
    return [...this.#sessions.keys()];
  }

  has(session: Session): boolean {
    return this.#sessions.has(session.row);
  }

  /** Undefined if a filter excludes the call, or if a fork inherited it, since it then belongs to the original. */
  toCall(record: CallRecord): IndexedCall | undefined {
    const { tool, action } = this.values;
    const session = this.#sessions.get(record.source);
    if (!session || record.entry < session.ownFrom || !this.#inPeriod(record.at ?? session.modifiedAt))
      return undefined;
    if (tool !== undefined && record.name.toLowerCase() !== tool.toLowerCase()) return undefined;
    return action && !action.includes(record.action) ? undefined : new IndexedCall(this.history, session, record);
  }

  listCalls(filter?: CallFilter, rows = this.rows): IndexedCall[] {
    return readCallRecords(this.history.index, rows, filter).flatMap((record) => this.toCall(record) ?? []);
  }

  /** Yields the calls in batches, each of them newer than all later ones. With `-n`, there is one batch. */
  *streamCalls(filter?: CallFilter): Generator<IndexedCall[]> {
    const sessions = listLastCallTimes(this.history.index, this.rows);
    const size = this.values.limit ? sessions.length : SESSIONS_PER_BATCH;
    let held: IndexedCall[] = [];
    for (let start = 0; start < sessions.length; start += size) {
      const rows = sessions.slice(start, start + size).map(([row]) => row);
      const [, next = Number.NEGATIVE_INFINITY] = sessions[start + size] ?? [];
      const calls = held.concat(this.listCalls(filter, rows));
      held = calls.filter(({ at }) => at <= next);
      yield calls.filter(({ at }) => at > next);
    }
  }

  /** Applies `-n`. As in other commands, it counts the sessions that pass the filters, before `-q` is applied. */
  limitToNewestSessions<Item extends Readonly<{ call: IndexedCall }>>(items: Item[]): Item[] {
    const { limit, outcome } = this.values;
    if (!limit) return items;
    const left = items.filter(({ call }) => !outcome || outcome.includes(call.outcome));
    const rows = new Set(left.map(({ call }) => call.top.row));
    const listed = this.history.catalog.sessions.filter(({ row }) => rows.has(row));
    const newest = new Set(listed.slice(0, limit).map(({ row }) => row));
    return left.filter(({ call }) => newest.has(call.top.row));
  }

  /** The filters that read text are slow, so callers apply them last and stop once they have enough rows. */
  createTextFilter(): (call: IndexedCall) => boolean {
    const { outcome, query } = this.values;
    const hasOutcome = (call: IndexedCall) => !outcome || outcome.includes(call.outcome);
    if (query === undefined) return hasOutcome;
    const occurrences = new Occurrences(this.history.texts, createMatcher(query), ["tool-input", "tool-output"]);
    const listEntries = (session: Session) => Array.from(occurrences.findAll(session), ({ number }) => number);
    const findEntries = memoize((session: Session) => new Set<number | null>(listEntries(session)));
    return (call) => {
      const entries = findEntries(call.session);
      return (entries.has(call.record.entry) || entries.has(call.record.result)) && hasOutcome(call);
    };
  }
}
