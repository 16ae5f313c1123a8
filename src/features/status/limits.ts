/** What `ah status` says about plan limits, and about sessions that ran out of quota. */

import { createTable, type Row, type Rows } from "../../command/result.ts";
import { isAwaitingQuota } from "../../history/limits.ts";
import { describeLimit, describeQuotaStop, nameLimitWindow } from "../../insights/limits.ts";
import { groupBy } from "../../model/group-by.ts";
import type { PlanLimit } from "../../model/limits.ts";
import { shorten } from "../../model/safe-text.ts";
import type { Session } from "../../model/session.ts";
import type { History } from "../../search/history.ts";
import { formatShellCommand } from "../../system/launch.ts";
import { listInstalledTargets } from "../handoff/targets.ts";

const MAX_NAMED = 3;

export function toLimitRow({ agent, root, minutes, usedPercent, resetsAt, at }: PlanLimit): Row {
  const window = nameLimitWindow(minutes);
  return { agent, window, used_percent: usedPercent, resets_at: new Date(resetsAt), recorded_at: new Date(at), root };
}

export function createLimitsTable(limits: readonly PlanLimit[]): Rows {
  return createTable(["agent", "window", "used_percent", "resets_at", "recorded_at", "root"], limits.map(toLimitRow));
}

/** One sentence for each profile. */
export function describeLimits(limits: readonly PlanLimit[], now: number): string[] {
  return Array.from(
    groupBy(limits, ({ name }) => name),
    ([name, own]) => `${name} ${own.map((limit) => describeLimit(limit, now)).join("; ")}`,
  );
}

/** Null unless the session waits for its quota. It names an installed agent, if there is another. */
export function suggestHandoff(history: History, session: Session, now: number): string | null {
  if (!isAwaitingQuota(history, session, now)) return null;
  const to = listInstalledTargets(history.context).find(({ agent }) => agent !== session.agent)?.agent ?? "AGENT";
  const args = ["handoff", `${session.agent}:${session.id}`, "--to", to];
  if (args.every((word) => /^[\w:.-]+$/.test(word))) return `ah ${args.join(" ")}`;
  return formatShellCommand({ program: "ah", args, cwd: null, env: {} }, history.context.host.platform);
}

export function describeQuotaStops(history: History, sessions: readonly Session[], now: number): string[] {
  const stops = sessions.flatMap((session) => {
    const command = suggestHandoff(history, session, now);
    return command ? `"${shorten(session.title, 40)}" is ${describeQuotaStop(session, now)}. To go on: ${command}` : [];
  });
  const more = `${stops.length - MAX_NAMED} more: ah status --state stopped -O quota_resets_at`;
  return stops.length > MAX_NAMED ? [...stops.slice(0, MAX_NAMED), more] : stops;
}
