import { getLiveState, type LiveSessions } from "../../agents/live.ts";
import { getAgent } from "../../agents/roots.ts";
import { isRunning } from "../../agents/shared/processes.ts";
import { listPanesAsync } from "../../agents/shared/tmux-panes.ts";
import type { Host } from "../../config/host.ts";
import { QUIET_MS, STALE_MS } from "../../insights/state.ts";
import type { Session } from "../../model/session.ts";

const CHECK_MS = 2000;

/** A session in a turn whose agent shows a request for approval only in its pane's title. */
type TitleWatch = Readonly<{ socket: string; pane: string; hasChanged(title: string): boolean }>;

function watchTitle(session: Session, sessions: LiveSessions): TitleWatch[] {
  const live = getLiveState(sessions, session);
  if (!live?.terminal || (session.ending !== "open" && live.state !== "waiting")) return [];
  const hasChanged = (title: string) => getAgent(session).isWaitingTitle?.(title) !== (live.state === "waiting");
  return [{ ...live.terminal, hasChanged }];
}

async function hasTitleChanged(watches: readonly TitleWatch[], host: Host): Promise<boolean> {
  const sockets = [...new Set(watches.map(({ socket }) => socket))];
  const panes = (await Promise.all(sockets.map((socket) => listPanesAsync(socket, host)))).flat();
  return panes.some(({ socket, id, title }) =>
    watches.some((each) => each.socket === socket && each.pane === id && each.hasChanged(title)),
  );
}

/**
 * Notices the changes of state that touch no file: an agent is killed, a turn has been silent for too long, or a pane's
 * title starts or stops showing a request for approval.
 */
export class LivenessTimer {
  readonly #onLapse: () => void;
  #timer: NodeJS.Timeout | undefined;

  constructor(onLapse: () => void) {
    this.#onLapse = onLapse;
  }

  /** Reports the first such change among these sessions. It sets no timer if none can change. */
  watch(live: LiveSessions, sessions: readonly Session[], host: Host): void {
    clearInterval(this.#timer);
    const pids = [...live.values()]
      .flatMap(({ pid, terminal }) => [pid ?? 0, terminal?.pid ?? 0])
      .filter((pid) => isRunning(pid));
    const titles = sessions.flatMap((session) => watchTitle(session, live));
    // The margin covers a time limit that passed while the list was being built.
    const since = Date.now() - CHECK_MS;
    const waits = live.size > 0 ? [QUIET_MS, STALE_MS] : [QUIET_MS];
    const limits = sessions
      .filter(({ ending, subagent }) => ending === "open" || subagent)
      .flatMap(({ modifiedAt }) => waits.map((wait) => modifiedAt + wait))
      .filter((at) => at > since);
    if (pids.length + limits.length === 0) return;
    const timer = setInterval(async () => {
      const isCurrent = pids.every((pid) => isRunning(pid)) && limits.every((at) => at > Date.now());
      if (isCurrent && !(await hasTitleChanged(titles, host))) return;
      clearInterval(timer);
      this.#onLapse();
    }, CHECK_MS).unref();
    this.#timer = timer;
  }
}
