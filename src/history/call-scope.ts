/** The sessions whose calls are looked at, and the filters that every preset shares. */

import type { Session } from "../model/session.ts";
import type { History } from "../search/history.ts";
import { Occurrences } from "../search/occurrences.ts";
import { type CallFilter, type CallRecord, callRecords } from "../store/call-records.ts";
import { Call } from "./call.ts";
import { checkTool, type Scope, scopeTest, timeTest } from "./scope.ts";
import { matcherOf } from "./select.ts";

/** The options that filter calls. */
export type CallScope = Scope &
  Readonly<{ action?: readonly string[]; outcome?: readonly string[]; query?: string; limit?: number }>;

const EVERYWHERE = { all: true, here: false, dir: undefined } as const;

/** The time, tool and file options apply to calls here, so they must not filter the sessions. */
function scopeOf(values: CallScope): Scope {
  return { ...values, since: undefined, until: undefined, tool: undefined, file: undefined, subagents: true };
}

export class Ground<Values extends CallScope = CallScope> {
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
    this.#inPeriod = timeTest(values, now);
    const inScope = scopeTest(scopeOf(only ? { ...values, ...EVERYWHERE } : values), history, now);
    const isBelow = (session?: Session): boolean =>
      session !== undefined && (session.row === only?.row || isBelow(history.catalog.parentOf(session)));
    for (const session of history.catalog.sessions) {
      const top = session.subagent ? history.catalog.familyOf(session).session : session;
      if (inScope(top) && (!only || isBelow(session))) this.#sessions.set(session.row, session);
    }
  }

  /** Returns the same scope without its folder restriction. */
  widened(): Ground<Values> {
    return new Ground(this.history, { ...this.values, ...EVERYWHERE }, this.now, this.only);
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
  callOf(record: CallRecord): Call | undefined {
    const { tool, action } = this.values;
    const session = this.#sessions.get(record.source);
    if (!session || record.entry < session.ownFrom || !this.#inPeriod(record.at ?? session.modifiedAt))
      return undefined;
    if (tool !== undefined && record.name.toLowerCase() !== tool.toLowerCase()) return undefined;
    return action && !action.includes(record.action) ? undefined : new Call(this.history, session, record);
  }

  calls(filter?: CallFilter): Call[] {
    return callRecords(this.history.index, this.rows, filter).flatMap((record) => this.callOf(record) ?? []);
  }

  /** Applies `-n`. As in other commands, it counts the sessions that pass the filters, before `-q` is applied. */
  ofNewestSessions<Item extends Readonly<{ call: Call }>>(items: Item[]): Item[] {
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
  textTest(): (call: Call) => boolean {
    const { outcome, query } = this.values;
    const occurrences =
      query === undefined ? null : new Occurrences(this.history.texts, matcherOf(query), ["tool-input", "tool-output"]);
    const matching = new Map<Session, Set<number | null>>();
    const matches = ({ session, record }: Call) => {
      const entries =
        matching.get(session) ?? new Set(Array.from(occurrences?.in(session) ?? [], ({ number }) => number));
      matching.set(session, entries);
      return entries.has(record.entry) || entries.has(record.result);
    };
    return (call) => (!occurrences || matches(call)) && (!outcome || outcome.includes(call.outcome));
  }
}
