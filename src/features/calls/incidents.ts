/** Risky commands, with what was at stake, whether they ran and whether they were undone. */

import { Call } from "../../history/call.ts";
import type { Ground } from "../../history/call-scope.ts";
import { keepFirstHolder } from "../../history/first-holder.ts";
import { type Invocation, invocationsOf } from "../../insights/shell/invocations.ts";
import { groupBy } from "../../model/group-by.ts";
import type { Session } from "../../model/session.ts";
import type { History } from "../../search/history.ts";
import { callRecords } from "../../store/call-records.ts";
import type { CallValues } from "./options.ts";
import { rankFamily } from "./ranks.ts";
import type { RiskKind } from "./risks/risk-kinds.ts";
import { RISK_HINTS, type Risk, shellRisks } from "./risks/risks.ts";
import { ROLLBACK_HINTS, rollbackOf } from "./risks/rollbacks.ts";
import type { Rank } from "./risks/severity.ts";

export type Incident = Readonly<{ call: Call; risk: Risk; rank: Rank }>;

/** Running one of these again loses no more than the first time did. */
const REPEATABLE: readonly RiskKind[] = ["forced-removal", "discard-changes", "piped-download"];

function foldRepeats(incidents: readonly Incident[]): Incident[] {
  const seen = new Set<string>();
  return incidents.map((incident) => {
    const { call, risk, rank } = incident;
    if (rank.severity !== "medium" || !REPEATABLE.includes(risk.kind)) return incident;
    const key = JSON.stringify([call.top.row, call.outcome === "refused", call.setting.folder, risk.text]);
    if (seen.size < seen.add(key).size) return incident;
    return { ...incident, rank: { severity: "low", stake: "the same as earlier in the session" } };
  });
}

/** Returns incidents of every severity. Those of one session are in order. */
export function incidentsIn(ground: Ground<CallValues>): Incident[] {
  const wanted = ground.values.risk;
  const risky = ground.calls({ commandHolds: RISK_HINTS }).flatMap((call) =>
    shellRisks(call.record.command ?? "", call.setting)
      .filter(({ kind }) => !wanted || wanted.includes(kind))
      .map((risk) => ({ call, risk })),
  );
  const own = keepFirstHolder(risky, ({ call: { session, record } }) => ({
    session,
    at: record.at,
    text: record.command,
  }));
  return [...groupBy(own, ({ call }) => call.top).values()].flatMap((family) => foldRepeats(rankFamily(family)));
}

/** What git prints to confirm that it has done each of these. */
const ANNOUNCEMENTS: Partial<Record<RiskKind, RegExp>> = {
  "hard-reset": /^HEAD is now at /m,
  "force-push": /\(forced update\)$/m,
  "delete-branch": /^Deleted branch |^ - \[deleted\] /m,
  "drop-stash": /^Dropped (?:refs\/)?stash@/m,
};

export function whetherRan({ call, risk }: Incident): "yes" | "no" | "maybe" {
  const { outcome } = call;
  const { reach } = risk.invocation;
  if (outcome === "refused") return "no";
  if ((outcome === "ok" && reach !== "maybe") || ANNOUNCEMENTS[risk.kind]?.test(call.result?.text ?? "")) return "yes";
  if (outcome === "ok") return "maybe";
  // Without an exit status, the failure may be the agent's own, before any shell was started.
  return reach === "always" && (call.record.exitCode ?? 0) > 0 ? "yes" : "maybe";
}

function succeededIn(call: Call, invocations: readonly Invocation[]): Invocation[] {
  return call.outcome === "ok" ? invocations.filter(({ checked, reach }) => checked && reach !== "maybe") : [];
}

type Attempt = Readonly<{ call: Call; succeeded: readonly Invocation[] }>;

const attempts = new WeakMap<Session, readonly Attempt[]>();

/** The calls of a session that might undo something. All of its incidents share them. */
function attemptsIn(history: History, session: Session): readonly Attempt[] {
  const found =
    attempts.get(session) ??
    callRecords(history.index, [session.row], { commandHolds: ROLLBACK_HINTS }).map((record) => {
      const call = new Call(history, session, record);
      return { call, succeeded: succeededIn(call, invocationsOf(record.command ?? "", call.setting)) };
    });
  attempts.set(session, found);
  return found;
}

/** Looks in the rest of the line, and then in the later calls of the session and its subagents. */
export function undoingOf({ call, risk }: Incident): Invocation | undefined {
  const { history, session, record } = call;
  const isLater = (other: Call) =>
    other.session.row === session.row ? other.record.entry > record.entry : (other.record.at ?? 0) > call.at;
  const later = history.catalog
    .familyOf(session)
    .members.flatMap((member) => attemptsIn(history, member))
    .flatMap((attempt) => (isLater(attempt.call) ? attempt.succeeded : []));
  return rollbackOf(risk, [...succeededIn(call, risk.later), ...later]);
}
