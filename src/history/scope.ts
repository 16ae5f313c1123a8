/** Lists the sessions that pass a command's filters, newest first. */

import { AGENTS } from "../agents/registry.ts";
import { parseAgentId } from "../agents/roots.ts";
import { refuseTogether, type Values } from "../command/options.ts";
import type { SCOPE } from "../command/shared-options.ts";
import { expandRecordedPath, type Host } from "../config/host.ts";
import { isSameFolder } from "../config/same-folder.ts";
import { memoize } from "../model/memoize.ts";
import { getBaseName } from "../model/paths.ts";
import type { Session } from "../model/session.ts";
import { type Period, parseTimeSpec } from "../model/time-spec.ts";
import { UserError } from "../model/user-error.ts";
import { Filter } from "../search/filters.ts";
import type { History } from "../search/history.ts";
import { createWhereFilter } from "./where.ts";

export type Scope = Values<typeof SCOPE>;
type Test = (session: Session) => boolean;

export function parsePeriod(spec: string, now: number): Period {
  const period = parseTimeSpec(spec, now);
  if (period) return period;
  const forms = "30min, 12h, 3d, 1w, 2m (months), today, yesterday, 2026-03-20 or '2026-03-20 14:00'";
  throw new UserError(`Invalid time spec '${spec}'. Use ${forms}.`);
}

type Times = Pick<Scope, "since" | "until">;

/** In local time. An end that was not given is infinite. */
export function parseTimeRange({ since, until }: Times, now: number): Period {
  const start = since === undefined ? Number.NEGATIVE_INFINITY : parsePeriod(since, now).start;
  const end = until === undefined ? Number.POSITIVE_INFINITY : parsePeriod(until, now).end;
  if (start >= end)
    throw new UserError(`--since ${since} is not before --until ${until}. Swap them, or leave one out.`);
  return { start, end };
}

export function createTimeFilter(times: Times, now: number): (at: number) => boolean {
  const { start, end } = parseTimeRange(times, now);
  return (at) => at >= start && at < end;
}

export function getProjectName(session: Session): string {
  return session.cwd === null ? (session.projectRaw ?? "") : getBaseName(session.cwd);
}

/** The one folder that a scope is limited to. */
export function getScopeFolder({ all, here, dir }: Scope, host: Host): string | null {
  return dir === undefined && (all || here) ? null : expandRecordedPath(dir ?? ".", host);
}

/** What to type to look in every folder. `-d` wins over `-a`, and `--here` refuses it. */
export function describeWiderScope({ dir, here }: Scope): string {
  const narrowing = [...(here ? ["--here"] : []), ...(dir === undefined ? [] : ["-d"])];
  return narrowing.length > 0 ? `use -a in place of ${narrowing.join(" and ")}` : "add -a";
}

/** Returns a hint to append to "nothing found", or an empty string if every folder was already searched. */
export function suggestAllFolders(scope: Scope, host: Host): string {
  return scope.here || getScopeFolder(scope, host) !== null
    ? ` To look in every folder, ${describeWiderScope(scope)}.`
    : "";
}

function memoizeFolderTest(test: (folder: string) => boolean): Test {
  const testFolder = memoize(test);
  return ({ cwd, otherFolders }) => (cwd !== null && testFolder(cwd)) || otherFolders.some(testFolder);
}

const defaultScoped = new WeakSet<History>();

/** Whether a command looked at exactly the current folder because it was given no other scope. */
export function hasUsedDefaultScope(history: History): boolean {
  return defaultScoped.has(history);
}

function createFolderFilter(scope: Scope, history: History): Test | undefined {
  const { host } = history.context;
  if (!scope.all && !scope.here && scope.dir === undefined) defaultScoped.add(history);
  if (scope.here) return memoizeFolderTest(history.createHereTest(expandRecordedPath(scope.dir ?? ".", host)));
  const typed = getScopeFolder(scope, host);
  return typed === null ? undefined : memoizeFolderTest((folder) => isSameFolder(folder, typed));
}

export function checkTool(tool: string | undefined): void {
  const agent = AGENTS.find(({ id }) => id === tool?.toLowerCase());
  if (agent)
    throw new UserError(`--tool takes the name of a tool, such as Bash. For an agent, use --agent ${agent.id}.`);
}

export function createScopeFilter(scope: Scope, history: History, now: number): Test {
  refuseTogether(scope, "all", ["here"]);
  checkTool(scope.tool);
  const inPeriod = createTimeFilter(scope, now);
  const agents = scope.agent?.map((name) => parseAgentId(name, history.context.settings));
  const project = scope.project?.normalize("NFC").toLowerCase();
  const listNames = (each: Session) => [getProjectName(each), each.projectRaw, history.getProjectName(each)];
  // Where subagents are not listed, what they did counts for their parent.
  const getTree = (session: Session) =>
    scope.subagents ? { session, members: [session] } : history.catalog.getTree(session);
  const filters = (["branch", "model", "tool", "file"] as const).map((key): Test | undefined => {
    const value = scope[key];
    const filter = value === undefined ? undefined : new Filter(key, [value], history, now);
    return filter && ((session) => filter.matches(getTree(session)));
  });
  const optional: (Test | false | undefined)[] = [
    !scope.subagents && ((session) => !session.subagent),
    (session) => inPeriod(session.modifiedAt),
    agents && ((session) => agents.includes(session.agent)),
    createFolderFilter(scope, history),
    project !== undefined &&
      ((session) => listNames(session).some((name) => name?.normalize("NFC").toLowerCase() === project)),
    scope.no_archived && ((session) => !session.archived),
    scope.errored && ((session) => session.toolErrors > 0),
    scope.running && ((session) => history.getLiveSession(session) !== null),
    scope.state && ((session) => scope.state?.includes(history.getState(session, now).state) === true),
    ...filters,
    scope.where !== undefined && createWhereFilter(scope.where, history, now),
  ];
  const tests = optional.filter((test) => typeof test === "function");
  return (session) => tests.every((test) => test(session));
}

/** If `rows` is given, the caller needs only those sessions, so the others need not be loaded. */
export function listSessionsInScope(scope: Scope, history: History, now: number, rows?: readonly number[]): Session[] {
  const inScope = createScopeFilter(scope, history, now);
  const sessions: Session[] = [];
  for (const session of rows && !scope.limit ? history.catalog.findByRows(rows) : history.catalog.sessions) {
    if (inScope(session) && sessions.push(session) === scope.limit) break;
  }
  return sessions;
}
