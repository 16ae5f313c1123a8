import type { Host } from "../config/host.ts";
import type { LiveSession, Session } from "../model/session.ts";
import { getAgent, type Root } from "./roots.ts";
import { areProcessesHidden } from "./sandbox.ts";
import { createProcessLookup } from "./shared/process-table.ts";
import { getTmuxSocket, listPanes, listTerminalAncestry } from "./shared/tmux-panes.ts";
import { TrackedFs } from "./shared/tracked-fs.ts";

export type LiveSessions = ReadonlyMap<string, LiveSession>;

export const toLiveKey = (agent: string, root: string, id: string) => `${agent}\n${root}\n${id}`;

function listOpenSessions(root: Root, disk: TrackedFs, terminals: boolean): LiveSession[] {
  const { live, addTerminals, childEnv } = getAgent(root);
  if (!live) return [];
  const { path, host } = root;
  const seen = live(path, disk, host);
  if (!areProcessesHidden(path, host)) return (terminals && addTerminals?.(seen, path, disk, host)) || seen;
  const caller = childEnv?.session && host.env[childEnv.session];
  const recorded = live(path, disk, host, true).filter(({ id }) => !seen.some((each) => each.id === id));
  // A recorded process id would refer to a different process inside the sandbox. The calling session is certainly open.
  return [...seen, ...recorded.map((each) => ({ ...each, pid: null, unconfirmed: each.id !== caller }))];
}

const getTerminalPid = ({ terminal, pid }: LiveSession) => terminal?.pid ?? pid;

/** A pane shows one session, so none is given to a process that has several open or that another agent started. */
function addPanes(sessions: Map<string, LiveSession>, host: Host): void {
  const socket = getTmuxSocket(host.env);
  if (!socket || sessions.size === 0) return;
  const panes = listPanes(socket, host).filter(({ id }) => id !== host.env.TMUX_PANE);
  const findProcess = createProcessLookup(host.platform);
  const owners = Array.from(sessions.values(), getTerminalPid);
  for (const [key, live] of sessions) {
    const ancestry = listTerminalAncestry(getTerminalPid(live) ?? 0, findProcess);
    const pane = panes.find(({ pid }) => ancestry.includes(pid));
    if (pane && (live.terminal || owners.filter((pid) => pid !== null && ancestry.includes(pid)).length === 1))
      sessions.set(key, { ...live, pane: { socket, id: pane.id, name: pane.name } });
  }
}

/** Without `terminals`, only the agents' own records are read. `panes` also finds each session's tmux pane. */
export function listLiveSessions(
  roots: readonly Root[],
  { disk = new TrackedFs(), terminals = true, panes = false } = {},
): LiveSessions {
  const sessions = new Map(
    roots.flatMap((root) => {
      const open = root.patterns ? [] : listOpenSessions(root, disk, terminals);
      return open.map((live): [string, LiveSession] => [toLiveKey(root.agent, root.path, live.id), live]);
    }),
  );
  if (panes && roots[0]) addPanes(sessions, roots[0].host);
  return sessions;
}

export function getLiveState(sessions: LiveSessions, session: Session): LiveSession | null {
  return (sessions.size > 0 && sessions.get(toLiveKey(session.agent, session.root, session.id))) || null;
}

/** Whether `listLiveSessions` would list this session if it were open. */
export function isTracked(roots: readonly Root[], session: Session): boolean {
  const root = roots.find(({ agent, path }) => agent === session.agent && path === session.root);
  const agent = root && !root.patterns ? getAgent(root) : undefined;
  return agent?.live !== undefined && !agent.isUntracked?.(session);
}

export function filterLiveByRoot(sessions: LiveSessions, root: Root): LiveSession[] {
  const start = toLiveKey(root.agent, root.path, "");
  return [...sessions].flatMap(([name, live]) => (name.startsWith(start) ? live : []));
}
