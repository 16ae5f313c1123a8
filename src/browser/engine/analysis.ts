/** What takes a pass over a whole session. It is loaded on first use, and never delays a page. */
import { findSeriousIncidents } from "../../features/calls/serious-incidents.ts";
import { listEntryBlocks } from "../../model/code-blocks.ts";
import type { Resumable } from "../../model/resumable.ts";
import type { Session } from "../../model/session.ts";
import type { History } from "../../search/history.ts";
import type { StoredEntry } from "../../store/chunk.ts";
import { listLinks } from "../../store/links.ts";
import { TEXT_KIND } from "../../store/text-kinds.ts";
import type { Analysis, IncidentNote } from "../../view/protocol.ts";
import { toBriefLine } from "./tabs/parts.ts";

export function* listIncidentNotes(history: History, members: readonly Session[]): Resumable<IncidentNote[]> {
  const incidents = yield* findSeriousIncidents(history, members);
  return incidents.map(({ call, risk, rank, outcome }) => ({
    command: toBriefLine(history.mask(risk.text)),
    high: rank.severity === "high",
    note: `${outcome} · at stake: ${toBriefLine(history.mask(rank.stake))}`,
    origin: { key: call.session.key, number: call.record.entry },
  }));
}

function* listCodeSteps({ index, texts }: History, session: Session): Resumable<number[]> {
  const numbers: number[] = [];
  const add = ({ number, entry }: StoredEntry) => {
    for (const _ of listEntryBlocks(entry)) numbers.push(number);
  };
  for (const stored of texts.streamEntries(session.row, [TEXT_KIND.user, TEXT_KIND.assistant])) yield add(stored);
  for (const [, plan] of listLinks(index, { ...session, ownFrom: 0 }, "plan-proposed"))
    for (const stored of texts.readEntries(session.row, plan, plan + 1, [TEXT_KIND.input])) yield add(stored);
  return numbers.sort((a, b) => a - b);
}

export function* analyzeSession(history: History, session: Session): Resumable<Analysis> {
  const codeSteps = yield* listCodeSteps(history, session);
  return { codeSteps, incidents: yield* listIncidentNotes(history, history.catalog.getTree(session).members) };
}
