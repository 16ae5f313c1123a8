/** How much work a run took, in terms that compare across agents. */
import { ACTIONS, type Action, getOutcome } from "../../model/event.ts";
import type { Step } from "../../model/step.ts";

export type ToolUse = Readonly<{ tool: string; action: Action; calls: number; errors: number }>;

/** From each prompt to the last thing that the agent did for it. Null where the format has no such times. */
export function workingTime(steps: Iterable<Step>): number | null {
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

/** By action, then the most called first. A fork's inherited calls are not its own. */
export function toolUses(transcripts: Iterable<Iterable<Step>>): ToolUse[] {
  const uses = new Map<string, ToolUse>();
  for (const steps of transcripts) {
    for (const step of steps) {
      if (step.type !== "call" || step.inherited) continue;
      const key = `${step.action} ${step.name}`;
      const { calls = 0, errors = 0 } = uses.get(key) ?? {};
      uses.set(key, {
        tool: step.name,
        action: step.action,
        calls: calls + 1,
        errors: errors + (getOutcome(step.result) === "failed" ? 1 : 0),
      });
    }
  }
  return [...uses.values()].sort((a, b) => ACTIONS.indexOf(a.action) - ACTIONS.indexOf(b.action) || b.calls - a.calls);
}
