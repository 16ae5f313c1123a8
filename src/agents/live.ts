import type { LiveSession, Session } from "../model/session.ts";
import { getAgent, type Root } from "./roots.ts";
import { areProcessesHidden } from "./sandbox.ts";
import { TrackedFs } from "./shared/tracked-fs.ts";

export type LiveSessions = ReadonlyMap<string, LiveSession>;

const toLiveKey = (agent: string, root: string, id: string) => `${agent}\n${root}\n${id}`;

function listOpenSessions(root: Root, disk: TrackedFs): LiveSession[] {
  const { live, childEnv } = getAgent(root);
  if (!live) return [];
  const { path, host } = root;
  const seen = live(path, disk, host);
  if (!areProcessesHidden(path, host)) return seen;
  const caller = childEnv?.session && host.env[childEnv.session];
  const recorded = live(path, disk, host, true).filter(({ id }) => !seen.some((each) => each.id === id));
  // A recorded process id would refer to a different process inside the sandbox. The calling session is certainly open.
  return [...seen, ...recorded.map((each) => ({ ...each, pid: null, unconfirmed: each.id !== caller }))];
}

export function listLiveSessions(roots: readonly Root[], disk = new TrackedFs()): LiveSessions {
  return new Map(
    roots.flatMap((root) => {
      const open = root.patterns ? [] : listOpenSessions(root, disk);
      return open.map((live): [string, LiveSession] => [toLiveKey(root.agent, root.path, live.id), live]);
    }),
  );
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
