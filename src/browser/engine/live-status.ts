/** What the browser is told about live sessions whatever its query: that one has begun to wait. */

import type { LiveBoard, LiveEntry } from "../../history/live-activity.ts";
import { maskTruncated } from "../../insights/secrets.ts";
import { STATE_LABELS } from "../../insights/state.ts";
import { formatDetail, isWaiting } from "../../model/live-activity.ts";
import type { EngineMessage } from "../../view/protocol.ts";

/** A notification is shown outside the terminal, and may be kept there, so its secrets are masked. */
function describeWait({ session, state, activity }: LiveEntry): EngineMessage {
  const title = [maskTruncated(session.title), session.branch].filter(Boolean).join(" · ");
  return { type: "waiting", title, body: maskTruncated(formatDetail(activity) ?? STATE_LABELS[state]) };
}

/** One wait can follow another too quickly for the work between them to be seen. A call may be written after its wait began. */
function isNewWait({ session, activity }: LiveEntry, before: LiveEntry | undefined): boolean {
  if (before?.session.promptCount !== session.promptCount) return true;
  const [[call], [earlier]] = [activity.pendingCalls, before.activity.pendingCalls];
  return call !== undefined && earlier !== undefined && call !== earlier;
}

export class WaitTracker {
  #waiting: LiveBoard | undefined;

  /** Returns a message for each session that has begun to wait since the last call. The first call returns none. */
  update(board: LiveBoard): EngineMessage[] {
    const waiting = [...board.values()].filter(({ state }) => isWaiting(state));
    const before = this.#waiting;
    this.#waiting = new Map(waiting.map((entry) => [entry.session.key, entry]));
    return waiting
      .filter((entry) => before && !entry.session.hidden && isNewWait(entry, before.get(entry.session.key)))
      .map(describeWait);
  }
}
