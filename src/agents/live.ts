import type { Live, Session } from "../model/session.ts";
import { agentOf, type Root } from "./roots.ts";
import { areProcessesHidden } from "./sandbox.ts";
import { Disk } from "./shared/tracked-fs.ts";

export type LiveSessions = ReadonlyMap<string, Live>;

const nameOf = (agent: string, root: string, id: string) => `${agent}\n${root}\n${id}`;

function listOpenSessions(root: Root, disk: Disk): Live[] {
  const { live, tellsChildren } = agentOf(root);
  if (!live) return [];
  const { path, host } = root;
  const seen = live(path, disk, host);
  if (!areProcessesHidden(path, host)) return seen;
  const caller = tellsChildren?.session && host.env[tellsChildren.session];
  const recorded = live(path, disk, host, true).filter(({ id }) => !seen.some((each) => each.id === id));
  // A recorded process id would refer to a different process inside the sandbox. The calling session is certainly open.
  return [...seen, ...recorded.map((each) => ({ ...each, pid: null, unconfirmed: each.id !== caller }))];
}

export function liveSessions(roots: readonly Root[], disk = new Disk()): LiveSessions {
  return new Map(
    roots.flatMap((root) => {
      const open = root.patterns ? [] : listOpenSessions(root, disk);
      return open.map((live): [string, Live] => [nameOf(root.agent, root.path, live.id), live]);
    }),
  );
}

export function liveState(sessions: LiveSessions, session: Session): Live | null {
  return (sessions.size > 0 && sessions.get(nameOf(session.agent, session.root, session.id))) || null;
}

/** Whether `liveSessions` would list this session if it were open. */
export function isTracked(roots: readonly Root[], session: Session): boolean {
  const root = roots.find(({ agent, path }) => agent === session.agent && path === session.root);
  const agent = root && !root.patterns ? agentOf(root) : undefined;
  return agent?.live !== undefined && !agent.isUntracked?.(session);
}

export function liveUnder(sessions: LiveSessions, root: Root): Live[] {
  const start = nameOf(root.agent, root.path, "");
  return [...sessions].flatMap(([name, live]) => (name.startsWith(start) ? live : []));
}
