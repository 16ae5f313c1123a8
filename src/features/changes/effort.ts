/** How much work a run took, in terms that compare across agents. */
import { ACTIONS, type Action, getOutcome } from "../../model/event.ts";
import type { Step } from "../../model/step.ts";

type ToolUse = { tool: string; action: Action; calls: number; errors: number };

/** Sums the time from each prompt to the agent's last step for it. Returns null if the format has no timestamps. */
export function measureWorkingTime(steps: Iterable<Step>): number | null {
  let total = 0;
  let reached: number | null = null;
  for (const step of steps) {
    if (step.inherited || (step.type === "notice" && step.notice !== "task")) continue;
    const at = step.type === "call" ? (step.result?.at ?? step.at) : step.at;
    if (step.type === "prompt" || reached === null) reached = step.at;
    if (at === null || reached === null || at <= reached) continue;
    total += at - reached;
    reached = at;
  }
  return total > 0 ? total : null;
}

/** Sorted by action, then by most calls. A fork's inherited calls are not counted. */
export function countToolUses(transcripts: Iterable<Iterable<Step>>): ToolUse[] {
  const uses = new Map<string, ToolUse>();
  for (const steps of transcripts) {
    for (const step of steps) {
      if (step.type !== "call" || step.inherited) continue;
      const key = `${step.action} ${step.name}`;
      const use = uses.get(key) ?? { tool: step.name, action: step.action, calls: 0, errors: 0 };
      use.calls += 1;
      if (getOutcome(step.result) === "failed") use.errors += 1;
      uses.set(key, use);
    }
  }
  return [...uses.values()].sort((a, b) => ACTIONS.indexOf(a.action) - ACTIONS.indexOf(b.action) || b.calls - a.calls);
}
