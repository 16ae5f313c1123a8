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

export class WaitTracker {
  #waiting: ReadonlySet<string> | undefined;

  /** Returns a message for each session that has begun to wait since the last call. The first call returns none. */
  update(board: LiveBoard): EngineMessage[] {
    const waiting = [...board.values()].filter(({ state }) => isWaiting(state));
    const before = this.#waiting;
    this.#waiting = new Set(waiting.map(({ session }) => session.key));
    return waiting.filter(({ session }) => before && !before.has(session.key) && !session.hidden).map(describeWait);
  }
}
