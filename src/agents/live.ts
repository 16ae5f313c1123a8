import type { Live, Session } from "../model/session.ts";
import { agentOf, type Root } from "./roots.ts";
import { Disk } from "./shared/disk.ts";

export type LiveSessions = ReadonlyMap<string, Live>;

const nameOf = (agent: string, root: string, id: string) => `${agent}\n${root}\n${id}`;

export function liveSessions(roots: readonly Root[], disk = new Disk()): LiveSessions {
  return new Map(
    roots.flatMap((root) => {
      const open = root.patterns ? [] : (agentOf(root).live?.(root.path, disk, root.host) ?? []);
      return open.map((live): [string, Live] => [nameOf(root.agent, root.path, live.id), live]);
    }),
  );
}

/** Where the agent says only that it has the session loaded, the transcript tells whether a turn is under way. */
export function liveState(sessions: LiveSessions, session: Session): Live | null {
  const live = sessions.size === 0 ? undefined : sessions.get(nameOf(session.agent, session.root, session.id));
  if (!live) return null;
  return live.state === "loaded" && session.ending === "open" ? { ...live, state: "working" } : live;
}
