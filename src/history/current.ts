/** The agent and session that `ah` was called from. */

import type { Agent } from "../agents/agent.ts";
import { type CallingAgent, findCallingAgent } from "../agents/caller.ts";
import { type AncestorProcess, listAncestors } from "../agents/shared/ancestors.ts";
import { isInFolder } from "../config/same-folder.ts";
import { QUIET_MS } from "../insights/state.ts";
import type { Session } from "../model/session.ts";
import type { History } from "../search/history.ts";

export type CallingSession = Readonly<{
  agent: string;
  /** Can be known before the agent has written the session. */
  id: string | null;
  session: Session | null;
  /** How the session was identified or, failing that, the agent. `activity` is an inference. */
  by: "variable" | "process" | "activity";
  /** `by` as a phrase for the user. */
  how: string;
}>;

const getOnlyItem = <T>(items: readonly T[]) => (items.length === 1 ? items[0] : undefined);

function listRecentInFolder(history: History, sessions: readonly Session[], now: number): Session[] {
  const here = history.context.host.cwd;
  return sessions.filter(
    ({ subagent, modifiedAt, cwd }) =>
      !subagent && now - modifiedAt < QUIET_MS && cwd !== null && isInFolder(here, cwd),
  );
}

function identifySession({ agent, variable, id, pid }: CallingAgent, history: History, now: number): CallingSession {
  const sessions = history.catalog.sessions.filter((session) => (session.plugin ?? session.agent) === agent.id);
  const describeById = (wanted: string, by: CallingSession["by"], how: string): CallingSession => {
    const copies = sessions.filter((session) => session.id === wanted);
    const session = copies.find((copy) => history.getLiveSession(copy)) ?? copies[0] ?? null;
    return { agent: session?.agent ?? agent.id, id: wanted, session, by, how };
  };
  const held = history.listOpenSessions(agent.id).flatMap((live) => (live.pid === pid ? live.id : []));
  const sole = getOnlyItem(held);
  // A process that has run since before `/clear` still has the old id in its environment.
  if (sole && sole !== id) return describeById(sole, "process", `parent process ${pid} has it open`);
  if (id) return describeById(id, "variable", `${variable} names it`);

  const candidates =
    held.length > 0
      ? sessions.filter((session) => held.includes(session.id))
      : listRecentInFolder(history, sessions, now);
  const busy = candidates.filter((session) => history.isActive(session, now));
  const likely = getOnlyItem(busy) ?? (held.length === 0 ? getOnlyItem(candidates) : undefined);
  const sign = variable ? `${variable} is set` : `parent process ${pid} is ${agent.name}`;
  if (likely) {
    const how = `${sign}, and this is its only active session${held.length > 0 ? "" : " in this folder"}`;
    return { agent: likely.agent, id: likely.id, session: likely, by: "activity", how };
  }
  const doubt =
    candidates.length > 1 ? `${candidates.length} of its sessions fit` : "none of its sessions is active here";
  return { agent: agent.id, id: null, session: null, by: variable ? "variable" : "process", how: `${sign}; ${doubt}` };
}

/** Returns null if no agent started `ah`. If several sessions fit, the result names only the agent. */
export function findCallingSession(
  history: History,
  now: number,
  above?: readonly AncestorProcess[],
): CallingSession | null {
  const { env, platform } = history.context.host;
  const listOwnerPids = ({ id }: Agent) => history.listOpenSessions(id).flatMap(({ pid }) => pid ?? []);
  const clue = findCallingAgent(env, above ?? listAncestors(platform), listOwnerPids);
  return clue && identifySession(clue, history, now);
}
