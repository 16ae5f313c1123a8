/** Risky commands, with what was at stake, whether they ran and whether they were undone. */

import { IndexedCall } from "../../history/call.ts";
import type { ScopedCalls } from "../../history/call-scope.ts";
import { dropCopiedItems } from "../../history/copied-calls.ts";
import { type Invocation, parseInvocations } from "../../insights/shell/invocations.ts";
import { groupBy } from "../../model/group-by.ts";
import { type Resumable, runToCompletion } from "../../model/resumable.ts";
import type { Session } from "../../model/session.ts";
import type { History } from "../../search/history.ts";
import { readCallRecords } from "../../store/call-records.ts";
import type { CallValues } from "./options.ts";
import { rankSessionRisks } from "./ranks.ts";
import type { RiskKind } from "./risks/risk-kinds.ts";
import { findShellRisks, RISK_HINTS, type Risk } from "./risks/risks.ts";
import { findRollback, ROLLBACK_HINTS } from "./risks/rollbacks.ts";
import type { RiskRank } from "./risks/severity.ts";

export type Incident = Readonly<{ call: IndexedCall; risk: Risk; rank: RiskRank }>;

/** Running one of these again loses no more than the first time did. */
const REPEATABLE: readonly RiskKind[] = ["forced-removal", "discard-changes", "piped-download"];

function downgradeRepeats(incidents: readonly Incident[]): Incident[] {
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
export function findIncidents(callScope: ScopedCalls<CallValues>): Incident[] {
  return runToCompletion(findIncidentsAmong(callScope.listCalls({ commandHolds: RISK_HINTS }), callScope.values.risk));
}

export function* findIncidentsAmong(calls: readonly IndexedCall[], wanted?: readonly string[]): Resumable<Incident[]> {
  const risky: Omit<Incident, "rank">[] = [];
  for (const call of calls) {
    for (const risk of findShellRisks(call.record.command ?? "", call.setting))
      if (!wanted || wanted.includes(risk.kind)) risky.push({ call, risk });
    yield;
  }
  const own = dropCopiedItems(risky, ({ call: { session, record } }) => ({
    session,
    at: record.at,
    text: record.command,
  }));
  const ranked: Incident[][] = [];
  for (const tree of groupBy(own, ({ call }) => call.top).values())
    ranked.push(downgradeRepeats(yield* rankSessionRisks(tree)));
  return ranked.flat();
}

/** What git prints to confirm that it has done each of these. */
const GIT_CONFIRMATIONS: Partial<Record<RiskKind, RegExp>> = {
  "hard-reset": /^HEAD is now at /m,
  "force-push": /\(forced update\)$/m,
  "delete-branch": /^Deleted branch |^ - \[deleted\] /m,
  "drop-stash": /^Dropped (?:refs\/)?stash@/m,
};

export function judgeWhetherRan({ call, risk }: Incident): "yes" | "no" | "maybe" {
  const { outcome } = call;
  const { reach } = risk.invocation;
  if (outcome === "refused") return "no";
  if ((outcome === "ok" && reach !== "maybe") || GIT_CONFIRMATIONS[risk.kind]?.test(call.result?.text ?? ""))
    return "yes";
  if (outcome === "ok") return "maybe";
  // Without an exit status, the failure may be the agent's own, before any shell was started.
  return reach === "always" && (call.record.exitCode ?? 0) > 0 ? "yes" : "maybe";
}

function filterSucceeded(call: IndexedCall, invocations: readonly Invocation[]): Invocation[] {
  return call.outcome === "ok" ? invocations.filter(({ checked, reach }) => checked && reach !== "maybe") : [];
}

type RollbackCandidate = Readonly<{ call: IndexedCall; succeeded: readonly Invocation[] }>;

const rollbackCandidates = new WeakMap<Session, readonly RollbackCandidate[]>();

/** The calls of a session that might undo something. All of its incidents share them. */
function listRollbackCandidates(history: History, session: Session): readonly RollbackCandidate[] {
  const found =
    rollbackCandidates.get(session) ??
    readCallRecords(history.index, [session.row], { commandHolds: ROLLBACK_HINTS }).map((record) => {
      const call = new IndexedCall(history, session, record);
      return { call, succeeded: filterSucceeded(call, parseInvocations(record.command ?? "", call.setting)) };
    });
  rollbackCandidates.set(session, found);
  return found;
}

/** Looks in the rest of the line, and then in the later calls of the session and its subagents. */
export function findIncidentRollback({ call, risk }: Incident): Invocation | undefined {
  const { history, session, record } = call;
  const isLater = (other: IndexedCall) =>
    other.session.row === session.row ? other.record.entry > record.entry : (other.record.at ?? 0) > call.at;
  const later = history.catalog
    .getTree(session)
    .members.flatMap((member) => listRollbackCandidates(history, member))
    .flatMap((attempt) => (isLater(attempt.call) ? attempt.succeeded : []));
  return findRollback(risk, [...filterSucceeded(call, risk.later), ...later]);
}
