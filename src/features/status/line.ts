import { formatUsedPercent, listFullestLimits } from "../../insights/limits.ts";
import type { PlanLimit } from "../../model/limits.ts";
import type { StateName } from "../../model/session.ts";

/** The line holds no text from a session, and no character of a name that tmux or a shell would interpret. */
export function summarizeInLine(states: readonly StateName[], limits: readonly PlanLimit[]) {
  const waiting = states.filter((state) => state === "approval" || state === "input").length;
  const working = states.filter((state) => state === "working").length;
  const parts = [
    ...Object.entries({ waiting, working }).flatMap(([name, count]) => (count > 0 ? `${count} ${name}` : [])),
    ...listFullestLimits(limits).map((limit) => `${limit.name.replace(/[^\w./-]/g, "_")} ${formatUsedPercent(limit)}`),
  ];
  return { line: parts.join(", "), waiting, working };
}
