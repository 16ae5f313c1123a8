import { formatUsedPercent, listFullestLimits } from "../../insights/limits.ts";
import type { PlanLimit } from "../../model/limits.ts";

/** The line holds no text from a session, and no character of a name that tmux or a shell would interpret. */
export function formatStatusLine(counts: Readonly<Record<string, number>>, limits: readonly PlanLimit[]): string {
  return [
    ...Object.entries(counts).flatMap(([name, count]) => (count > 0 ? `${count} ${name}` : [])),
    ...listFullestLimits(limits).map((limit) => `${limit.name.replace(/[^\w./-]/g, "_")} ${formatUsedPercent(limit)}`),
  ].join(", ");
}
