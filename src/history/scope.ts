/** Lists the sessions that pass a command's filters, newest first. */

import { AGENTS } from "../agents/registry.ts";
import { checkedAgentId } from "../agents/roots.ts";
import { exclude, type Values } from "../command/options.ts";
import type { SCOPE } from "../command/shared-options.ts";
import { expandRecordedPath, type Host } from "../config/host.ts";
import { isSameFolder } from "../config/same-folder.ts";
import { lastName } from "../model/paths.ts";
import type { Session } from "../model/session.ts";
import { type Period, parseTimeSpec } from "../model/time-spec.ts";
import { UserError } from "../model/user-error.ts";
import { Filter } from "../search/filters.ts";
import type { History } from "../search/history.ts";

export type Scope = Values<typeof SCOPE>;
type Test = (session: Session) => boolean;

export function periodOf(spec: string, now: number): Period {
  const period = parseTimeSpec(spec, now);
  if (period) return period;
  const forms = "30min, 12h, 3d, 1w, 2m (months), today, yesterday, 2026-03-20 or '2026-03-20 14:00'";
  throw new UserError(`Invalid time spec '${spec}'. Use ${forms}.`);
}

type Times = Pick<Scope, "since" | "until">;

/** In local time. An end that was not given is infinite. */
export function periodBetween({ since, until }: Times, now: number): Period {
  const start = since === undefined ? Number.NEGATIVE_INFINITY : periodOf(since, now).start;
  const end = until === undefined ? Number.POSITIVE_INFINITY : periodOf(until, now).end;
  if (start >= end)
    throw new UserError(`--since ${since} is not before --until ${until}. Swap them, or leave one out.`);
  return { start, end };
}

export function timeTest(times: Times, now: number): (at: number) => boolean {
  const { start, end } = periodBetween(times, now);
  return (at) => at >= start && at < end;
}

export function projectName(session: Session): string {
  return session.cwd === null ? (session.projectRaw ?? "") : lastName(session.cwd);
}

/** The one folder that a scope is limited to. */
export function folderOfScope({ all, here, dir }: Scope, host: Host): string | null {
  return dir === undefined && (all || here) ? null : expandRecordedPath(dir ?? ".", host);
}

/** What to type to look in every folder. `-d` wins over `-a`, and `--here` refuses it. */
export function howToWiden({ dir, here }: Scope): string {
  const narrowing = [...(here ? ["--here"] : []), ...(dir === undefined ? [] : ["-d"])];
  return narrowing.length > 0 ? `use -a in place of ${narrowing.join(" and ")}` : "add -a";
}

/** Returns a hint to append to "nothing found", or an empty string if every folder was already searched. */
export function wideningAdvice(scope: Scope, host: Host): string {
  return scope.here || folderOfScope(scope, host) !== null ? ` To look in every folder, ${howToWiden(scope)}.` : "";
}

function remembered(test: (folder: string) => boolean): Test {
  const known = new Map<string, boolean>();
  const holds = (folder: string) => known.get(folder) ?? known.set(folder, test(folder)).get(folder);
  return ({ cwd, otherFolders }) => (cwd !== null && holds(cwd)) || otherFolders.some(holds);
}

function placeTest(scope: Scope, history: History): Test | undefined {
  const { host } = history.context;
  if (scope.here) return remembered(history.createHereTest(expandRecordedPath(scope.dir ?? ".", host)));
  const typed = folderOfScope(scope, host);
  return typed === null ? undefined : remembered((folder) => isSameFolder(folder, typed));
}

export function checkTool(tool: string | undefined): void {
  const agent = AGENTS.find(({ id }) => id === tool?.toLowerCase());
  if (agent)
    throw new UserError(`--tool takes the name of a tool, such as Bash. For an agent, use --agent ${agent.id}.`);
}

function testsOf(scope: Scope, history: History, now: number): (Test | false | undefined)[] {
  const inPeriod = timeTest(scope, now);
  const agents = scope.agent?.map((name) => checkedAgentId(name, history.context.settings));
  const project = scope.project?.normalize("NFC").toLowerCase();
  const names = (session: Session) => [projectName(session), session.projectRaw, history.projectOf(session)];
  // Where subagents are not listed, what they did counts for their parent.
  const familyOf = (session: Session) =>
    scope.subagents ? { session, members: [session] } : history.catalog.familyOf(session);
  const filters = (["branch", "model", "tool", "file"] as const).map((key): Test | undefined => {
    const value = scope[key];
    const filter = value === undefined ? undefined : new Filter(key, [value], history, now);
    return filter && ((session) => filter.holds(familyOf(session)));
  });
  return [
    !scope.subagents && ((session) => !session.subagent),
    (session) => inPeriod(session.modifiedAt),
    agents && ((session) => agents.includes(session.agent)),
    placeTest(scope, history),
    project !== undefined &&
      ((session) => names(session).some((name) => name?.normalize("NFC").toLowerCase() === project)),
    scope.no_archived && ((session) => !session.archived),
    scope.errored && ((session) => session.toolErrors > 0),
    scope.running && ((session) => history.liveOf(session) !== null),
    scope.state && ((session) => scope.state?.includes(history.stateOf(session, now).state) === true),
    ...filters,
  ];
}

export function scopeTest(scope: Scope, history: History, now: number): Test {
  exclude(scope, "all", ["here"]);
  checkTool(scope.tool);
  const tests = testsOf(scope, history, now).filter((test) => typeof test === "function");
  return (session) => tests.every((test) => test(session));
}

/** If `rows` is given, the caller needs only those sessions, so the others need not be loaded. */
export function sessionsIn(scope: Scope, history: History, now: number, rows?: readonly number[]): Session[] {
  const inScope = scopeTest(scope, history, now);
  const sessions: Session[] = [];
  for (const session of rows && !scope.limit ? history.catalog.inRows(rows) : history.catalog.sessions) {
    if (inScope(session) && sessions.push(session) === scope.limit) break;
  }
  return sessions;
}
