/** How much work a run took, in terms that compare across agents. */
import { ACTIONS } from "../../model/event.ts";
import type { Session } from "../../model/session.ts";
import type { Step } from "../../model/step.ts";
import type { History } from "../../search/history.ts";
import { countCallsByTool } from "../../store/calls.ts";

/** Sums the time from each prompt to the agent's last step for it. The total stays 0 if the format has no timestamps. */
export class WorkingTime {
  total = 0;
  #reached: number | null = null;

  readonly add = (step: Step): void => {
    if (step.inherited || (step.type === "notice" && step.notice !== "task")) return;
    const at = step.type === "call" ? (step.result?.at ?? step.at) : step.at;
    if (step.type === "prompt" || this.#reached === null) this.#reached = step.at;
    if (at === null || this.#reached === null || at <= this.#reached) return;
    this.total += at - this.#reached;
    this.#reached = at;
  };
}

/** Sorted by action, then by most calls. A fork's inherited calls are not counted. */
export function countToolUses(history: History, sessions: readonly Session[]) {
  return countCallsByTool(history.index, sessions)
    .map(([tool, action, calls, errors]) => ({ tool: history.maskName(tool), action, calls, errors }))
    .sort((a, b) => ACTIONS.indexOf(a.action) - ACTIONS.indexOf(b.action) || b.calls - a.calls);
}
