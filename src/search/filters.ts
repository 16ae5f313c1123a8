/** The filters of the query language, as tests of one session. */
import { expandRecordedPath } from "../config/host.ts";
import { isInFolder } from "../config/same-folder.ts";
import type { LinkKind } from "../model/link.ts";
import { containsNormalized } from "../model/normalize.ts";
import type { Session } from "../model/session.ts";
import { normalizeTag } from "../model/tags.ts";
import { getDayPeriod, parseTimeSpec } from "../model/time-spec.ts";
import {
  listActiveTimes,
  listCommandsRun,
  listModelsUsed,
  listToolsUsed,
  listTouchedFiles,
  QUARTER_HOUR,
} from "../store/calls.ts";
import { listLinks } from "../store/links.ts";
import type { SessionTree } from "./catalog.ts";
import { createFileNameTest } from "./file-name.ts";
import type { History, TracedCall } from "./history.ts";
import { isSameCommit, isSameRequest } from "./published.ts";
import type { FilterKey } from "./query.ts";

/** A test that looks at tool calls gives the calls that pass it. */
type Test = (session: Session) => boolean | readonly (number | TracedCall)[];
type TestFactory = (value: string, history: History, now: number) => Test;

const isSameName = (a: string | null, b: string) => a?.toLowerCase() === b.toLowerCase();

/** Whether no person drove the session: a program started it, or it is a subagent whose parent is missing. */
export function isAutomated(session: Session): boolean {
  return session.automated || session.subagent;
}

/** Any other value of `is:` is the name of a state. */
const STATE_TESTS: Readonly<Record<string, (session: Session, history: History) => boolean>> = {
  running: (session, history) => history.getLiveSession(session) !== null,
  waiting: (session, history) => ["input", "approval"].includes(history.getState(session).state),
  "was-open": (session, history) => history.wasOpen(session) !== null,
  gone: (session, history) => history.getSessionFolder(session)?.exists === false,
  pinned: (session) => session.pinned === true,
  kept: (session) => session.kept,
  hidden: (session) => session.hidden === true,
  auto: isAutomated,
  archived: (session) => session.archived,
  errored: (session) => session.toolErrors > 0,
};

function createFileTest(mustEdit: boolean): TestFactory {
  return (value, history) => {
    const named = createFileNameTest(value, history.context.host);
    return (session) =>
      listTouchedFiles(history.index, session).flatMap((file) =>
        (file.edited || !mustEdit) && named(history.maskName(file.path)) ? file.entry : [],
      );
  };
}

function createLinkTest(kind: LinkKind, isSame: (recorded: string, typed: string) => boolean): TestFactory {
  return (value, { index }) =>
    (session) =>
      listLinks(index, session, kind).some(([, , recorded]) => isSame(recorded, value));
}

const createDayTest: TestFactory = (value, { index }, now) => {
  const named = parseTimeSpec(value, now) ?? getDayPeriod(now);
  const { start, end } = named.start === named.end ? getDayPeriod(named.start) : named;
  const isInside = (at: number) => at >= start && at < end;
  return (session) => {
    if (session.modifiedAt < start || session.createdAt >= end) return false;
    if (isInside(session.createdAt) || isInside(session.modifiedAt)) return true;
    return listActiveTimes(index, session).some((at) => at + QUARTER_HOUR > start && at < end);
  };
};

const TEST_FACTORIES: Readonly<Record<Exclude<FilterKey, "in">, TestFactory>> = {
  edited: createFileTest(true),
  file: createFileTest(false),
  why: (value, history) => (session) => history.traces.get(value)?.get(session.key) ?? [],
  cmd: (value, history) => (session) =>
    listCommandsRun(history.index, session).flatMap(([entry, command]) =>
      containsNormalized(history.mask(command), value) ? entry : [],
    ),
  tool: (value, history) => (session) =>
    listToolsUsed(history.index, session).flatMap(([entry, name]) => (isSameName(name, value) ? entry : [])),
  agent: (value) => (session) => isSameName(session.agent, value),
  project: (value, history) => (session) => containsNormalized(history.getProjectName(session), value),
  dir: (value, { context }) => {
    const folder = expandRecordedPath(value, context.host);
    return (session) =>
      [session.cwd, ...session.otherFolders].some((path) => path !== null && isInFolder(path, folder));
  },
  branch: (value) => (session) => isSameName(session.branch, value),
  tag: (value) => (session) => session.tags?.includes(normalizeTag(value)) ?? false,
  commit: createLinkTest("commit", isSameCommit),
  pr: createLinkTest("pull-request", isSameRequest),
  thread: (value, history) => {
    const { catalog } = history;
    const typed = value.toLowerCase();
    const isNamed = (agent: string, id: string) =>
      [id, `${agent}:${id}`].some((name) => name.toLowerCase().startsWith(typed));
    const getThreadId = (session: Session) => catalog.threads.getThreadId(session);
    const withId = catalog.sessions.filter(({ agent, id }) => isNamed(agent, id));
    const ids = new Set((withId.length > 0 ? withId : history.findByName(value, catalog.sessions)).map(getThreadId));
    return (session) => ids.has(getThreadId(session)) || isNamed(session.agent, getThreadId(session));
  },
  model: (value, history) => (session) =>
    containsNormalized(session.model ?? "", value) ||
    listModelsUsed(history.index, session).some((model) => containsNormalized(model, value)),
  since: (value, _, now) => {
    const start = parseTimeSpec(value, now)?.start ?? 0;
    return (session) => session.modifiedAt >= start;
  },
  until: (value, _, now) => {
    const end = parseTimeSpec(value, now)?.end ?? now;
    return (session) => session.createdAt < end;
  },
  on: createDayTest,
  is: (value, history) => (session) =>
    STATE_TESTS[value]?.(session, history) ?? history.getState(session).state === value,
};

/** What a subagent did counts for its parent. */
const OF_CALLS: readonly FilterKey[] = ["edited", "file", "why", "cmd", "tool", "commit", "pr"];

export type CallRef = Readonly<{ session: Session; number: number }> & Partial<TracedCall>;

export class Filter {
  readonly key: FilterKey;
  readonly looksAtCalls: boolean;
  readonly values: readonly string[];
  readonly #tests: readonly Test[];

  constructor(key: FilterKey, values: readonly string[], history: History, now: number) {
    this.key = key;
    this.looksAtCalls = OF_CALLS.includes(key);
    this.values = values;
    this.#tests = key === "in" ? [] : values.map((value) => TEST_FACTORIES[key](value, history, now));
  }

  matches({ session, members }: SessionTree): boolean {
    const passes = (found: ReturnType<Test>) => (typeof found === "boolean" ? found : found.length > 0);
    return (this.looksAtCalls ? members : [session]).some((member) => this.#tests.some((test) => passes(test(member))));
  }

  /** The calls that satisfy the filter. */
  listCalls({ members }: SessionTree): CallRef[] {
    return members.flatMap((session) =>
      this.#tests
        .map((test) => this.looksAtCalls && test(session))
        .flatMap((found) => (typeof found === "boolean" ? [] : found))
        .map((call) => (typeof call === "number" ? { session, number: call } : { session, ...call }))
        .sort((a, b) => a.number - b.number),
    );
  }
}
