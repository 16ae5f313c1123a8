import type { SessionTask } from "../../history/session-tasks.ts";
import type { Session } from "../../model/session.ts";
import type { History } from "../../search/history.ts";
import { readCallAttempts } from "./attempts.ts";
import { findWaste } from "./waste.ts";

export function reviewSession(history: History, session: Session) {
  const { members } = history.catalog.getSubtree(session);
  const found = members.flatMap((member) => findWaste(readCallAttempts(history, member)));
  return {
    session,
    found: found.sort((a, b) => b.attempts.length - a.attempts.length),
    calls: members.reduce((sum, { toolCalls }) => sum + toolCalls, 0),
    wasted: found.reduce((sum, { attempts }) => sum + attempts.length - 1, 0),
  };
}

export const WASTED_CALLS: SessionTask<null, Readonly<{ calls: number; wasted: number }>> = {
  name: "wasted calls",
  prepare: (history) => (session) => {
    const { calls, wasted } = reviewSession(history, session);
    return { calls, wasted };
  },
};
