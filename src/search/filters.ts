/** The filters of the query language, as tests of one session. */
import { expandRecordedPath } from "../config/host.ts";
import { isInFolder } from "../config/same-folder.ts";
import type { LinkKind } from "../model/link.ts";
import { containsFolded } from "../model/normalize.ts";
import { SESSION_STATES, type Session, type StateName } from "../model/session.ts";
import { dayOf, parseTimeSpec } from "../model/time-spec.ts";
import { activeTimes, commandsRun, modelsUsed, QUARTER_HOUR, toolsUsed, touchedFiles } from "../store/calls.ts";
import { listLinks } from "../store/links.ts";
import type { Family } from "./catalog.ts";
import { fileNamed } from "./file-name.ts";
import type { History } from "./history.ts";
import { isSameCommit, isSameRequest } from "./published.ts";
import type { FilterKey } from "./query.ts";

/** A test that looks at tool calls gives the calls that pass it. */
type Test = (session: Session) => boolean | readonly number[];
type Maker = (value: string, history: History, now: number) => Test;

const sameName = (a: string | null, b: string) => a?.toLowerCase() === b.toLowerCase();

/** Whether no person drove the session: a program started it, or it is a subagent whose parent is missing. */
export function isAutomated(session: Session): boolean {
  return session.automated || session.subagent;
}

function inState(...states: StateName[]): (session: Session, history: History) => boolean {
  return (session, history) => states.includes(history.stateOf(session).state);
}

const STATE_TESTS: Readonly<Record<string, (session: Session, history: History) => boolean>> = {
  running: (session, history) => history.liveOf(session) !== null,
  ...Object.fromEntries(SESSION_STATES.map((state) => [state, inState(state)])),
  waiting: inState("input", "approval"),
  gone: (session, history) => history.folderOf(session)?.exists === false,
  pinned: (session) => session.pinned === true,
  kept: (session) => session.kept,
  hidden: (session) => session.hidden === true,
  auto: isAutomated,
  archived: (session) => session.archived,
  errored: (session) => session.toolErrors > 0,
};

function touching(mustEdit: boolean): Maker {
  return (value, history) => {
    const { index, context } = history;
    const named = fileNamed(value, context.host);
    return (session) =>
      touchedFiles(index, session).flatMap((file) =>
        (file.edited || !mustEdit) && named(history.maskName(file.path)) ? file.entry : [],
      );
  };
}

function published(kind: LinkKind, isSame: (recorded: string, typed: string) => boolean): Maker {
  return (value, { index }) =>
    (session) =>
      listLinks(index, session, kind).some(([, , recorded]) => isSame(recorded, value));
}

const activeOn: Maker = (value, { index }, now) => {
  const named = parseTimeSpec(value, now) ?? dayOf(now);
  const { start, end } = named.start === named.end ? dayOf(named.start) : named;
  const inside = (at: number) => at >= start && at < end;
  return (session) => {
    if (session.modifiedAt < start || session.createdAt >= end) return false;
    if (inside(session.createdAt) || inside(session.modifiedAt)) return true;
    return activeTimes(index, session).some((at) => at + QUARTER_HOUR > start && at < end);
  };
};

const MAKERS: Readonly<Record<Exclude<FilterKey, "in">, Maker>> = {
  edited: touching(true),
  file: touching(false),
  cmd: (value, history) => (session) =>
    commandsRun(history.index, session).flatMap(([entry, command]) =>
      containsFolded(history.mask(command), value) ? entry : [],
    ),
  tool: (value, history) => (session) =>
    toolsUsed(history.index, session).flatMap(([entry, name]) => (sameName(name, value) ? entry : [])),
  agent: (value) => (session) => sameName(session.agent, value),
  project: (value, history) => (session) => containsFolded(history.projectOf(session), value),
  dir: (value, { context }) => {
    const folder = expandRecordedPath(value, context.host);
    return (session) =>
      [session.cwd, ...session.otherFolders].some((path) => path !== null && isInFolder(path, folder));
  },
  branch: (value) => (session) => sameName(session.branch, value),
  commit: published("commit", isSameCommit),
  pr: published("pull-request", isSameRequest),
  thread: (value, { catalog }) => {
    const typed = value.toLowerCase();
    const isNamed = (agent: string, id: string) =>
      [id, `${agent}:${id}`].some((name) => name.toLowerCase().startsWith(typed));
    const getThreadId = (session: Session) => catalog.threads.getThreadId(session);
    const ids = new Set(catalog.sessions.filter(({ agent, id }) => isNamed(agent, id)).map(getThreadId));
    return (session) => ids.has(getThreadId(session)) || isNamed(session.agent, getThreadId(session));
  },
  model: (value, history) => (session) =>
    containsFolded(session.model ?? "", value) ||
    modelsUsed(history.index, session).some((model) => containsFolded(model, value)),
  since: (value, _, now) => {
    const start = parseTimeSpec(value, now)?.start ?? 0;
    return (session) => session.modifiedAt >= start;
  },
  until: (value, _, now) => {
    const end = parseTimeSpec(value, now)?.end ?? now;
    return (session) => session.createdAt < end;
  },
  on: activeOn,
  is: (value, history) => (session) => STATE_TESTS[value]?.(session, history) ?? false,
};

/** What a subagent did counts for its parent. */
const OF_CALLS: readonly FilterKey[] = ["edited", "file", "cmd", "tool", "commit", "pr"];

export type Call = Readonly<{ session: Session; number: number }>;

export class Filter {
  readonly looksAtCalls: boolean;
  readonly values: readonly string[];
  readonly #tests: readonly Test[];

  constructor(key: FilterKey, values: readonly string[], history: History, now: number) {
    this.looksAtCalls = OF_CALLS.includes(key);
    this.values = values;
    this.#tests = key === "in" ? [] : values.map((value) => MAKERS[key](value, history, now));
  }

  holds({ session, members }: Family): boolean {
    const passes = (found: ReturnType<Test>) => (typeof found === "boolean" ? found : found.length > 0);
    return (this.looksAtCalls ? members : [session]).some((member) => this.#tests.some((test) => passes(test(member))));
  }

  /** The calls that satisfy the filter. */
  calls({ members }: Family): Call[] {
    return members.flatMap((session) =>
      this.#tests
        .map((test) => this.looksAtCalls && test(session))
        .flatMap((found) => (typeof found === "boolean" ? [] : found))
        .sort((a, b) => a - b)
        .map((number) => ({ session, number })),
    );
  }
}
