/** The incidents of one session that a person who looks at it should know of. */
import { IndexedCall } from "../../history/call.ts";
import { listUnfinishedSteps } from "../../history/live-activity.ts";
import type { Resumable } from "../../model/resumable.ts";
import type { Session } from "../../model/session.ts";
import type { History } from "../../search/history.ts";
import { readCallRecords } from "../../store/call-records.ts";
import { findIncidentRollback, findIncidentsAmong, type Incident, judgeWhetherRan } from "./incidents.ts";
import { RISK_HINTS } from "./risks/risks.ts";
import { compareRanks } from "./risks/severity.ts";

export type SeriousIncident = Incident & Readonly<{ outcome: "ran" | "may have run" | "undone" }>;

/** The most serious first. Those with little at stake, that were refused or that are still pending are left out. */
export function* findSeriousIncidents(history: History, members: readonly Session[]): Resumable<SeriousIncident[]> {
  const calls: IndexedCall[] = [];
  for (const member of members) {
    const unfinished = listUnfinishedSteps(history, member);
    for (const record of readCallRecords(history.index, [member.row], { commandHolds: RISK_HINTS }))
      if (record.entry >= member.ownFrom && !unfinished.includes(record.entry))
        calls.push(new IndexedCall(history, member, record));
    yield;
  }
  const serious: SeriousIncident[] = [];
  for (const incident of yield* findIncidentsAmong(calls)) {
    const ran = incident.rank.severity === "low" ? "no" : judgeWhetherRan(incident);
    if (ran === "no") continue;
    const outcome = findIncidentRollback(incident) ? "undone" : ran === "yes" ? "ran" : "may have run";
    serious.push({ ...incident, outcome });
    yield;
  }
  return serious.sort((a, b) => compareRanks(a.rank, b.rank));
}
