import { isRunning } from "../../agents/shared/processes.ts";
import { QUIET_MS, STALE_MS } from "../../insights/state.ts";
import type { LiveSession, Session } from "../../model/session.ts";

const CHECK_MS = 2000;

/** Notices the changes of state that touch no file: an agent is killed, or a turn has been silent for too long. */
export class LivenessTimer {
  readonly #onLapse: () => void;
  #timer: NodeJS.Timeout | undefined;

  constructor(onLapse: () => void) {
    this.#onLapse = onLapse;
  }

  /** Reports the first such change among these sessions. It sets no timer if none can change. */
  watch(live: readonly (readonly [string, LiveSession])[], sessions: readonly Session[]): void {
    clearInterval(this.#timer);
    const pids = live.flatMap(([, { pid }]) => (pid !== null && isRunning(pid) ? pid : []));
    // The margin covers a time limit that passed while the list was being built.
    const since = Date.now() - CHECK_MS;
    const waits = live.length > 0 ? [QUIET_MS, STALE_MS] : [QUIET_MS];
    const limits = sessions
      .filter(({ ending, subagent }) => ending === "open" || subagent)
      .flatMap(({ modifiedAt }) => waits.map((wait) => modifiedAt + wait))
      .filter((at) => at > since);
    if (pids.length + limits.length === 0) return;
    this.#timer = setInterval(() => {
      if (pids.every((pid) => isRunning(pid)) && limits.every((at) => at > Date.now())) return;
      clearInterval(this.#timer);
      this.#onLapse();
    }, CHECK_MS).unref();
  }
}
