/** Tracks what a transcript has left unfinished, entry by entry, so that a session's state is known without reading it. */
import { awaitedAfter } from "../insights/awaited.ts";
import {
  type ChecklistState,
  foldChecklist,
  isOnlyUnticked,
  itemsOf,
  NO_CHECKLIST,
  openItems,
} from "../insights/checklist.ts";
import { type Entry, isTurnPrompt } from "../model/event.ts";
import type { Awaited, Ending } from "../model/session-fields.ts";

export type LooseEnds = {
  /** The calls without a result since anyone last spoke. */
  calls: [id: string, Awaited][];
  /** What the last replies ask of the user: an answer to a question, or approval of a plan. */
  asks: Awaited | null;
  checklist: ChecklistState;
  /** The calls and prompts since the checklist was last revised. */
  sincePlan: number;
  /** The entry that began the current turn. */
  turn: number;
  /** For rewinding: the checklist as it stood before the entry that first changed it in a turn. */
  earlier: [entry: number, ChecklistState][];
};

/** Some formats record no results at all. */
const MAX_CALLS = 100;
const MAX_EARLIER = 50;

export function noLooseEnds(): LooseEnds {
  return { calls: [], asks: null, checklist: NO_CHECKLIST, sincePlan: 0, turn: 0, earlier: [] };
}

function followChecklist(ends: LooseEnds, entry: Entry, number: number): void {
  if (isTurnPrompt(entry)) ends.turn = number;
  if (entry.type === "call" || isTurnPrompt(entry))
    ends.sincePlan = entry.type === "call" && entry.plan ? 0 : ends.sincePlan + 1;
  const checklist = foldChecklist(ends.checklist, entry);
  if (checklist === ends.checklist) return;
  if ((ends.earlier.at(-1)?.[0] ?? -1) < ends.turn)
    ends.earlier = [...ends.earlier.slice(1 - MAX_EARLIER), [number, ends.checklist]];
  ends.checklist = checklist;
}

export function followEntry(ends: LooseEnds, entry: Entry, number: number): void {
  if (entry.type === "notice") return;
  followChecklist(ends, entry, number);
  const awaited = awaitedAfter(entry);
  // A plan still awaits approval after the remarks that follow it.
  ends.asks = entry.type !== "reply" ? null : ends.asks === "approval" ? ends.asks : awaited;
  if (entry.type === "call") ends.calls = [...ends.calls.slice(1 - MAX_CALLS), [entry.id, awaited ?? "result"]];
  else if (entry.type === "result") ends.calls = ends.calls.filter(([id]) => id !== entry.callId);
  else if (entry.type === "prompt" ? isTurnPrompt(entry) : entry.type !== "thinking") ends.calls = [];
}

export function rewindTo(ends: LooseEnds, from: number): void {
  ends.checklist = ends.earlier.find(([entry]) => entry >= from)?.[1] ?? ends.checklist;
  ends.earlier = ends.earlier.filter(([entry]) => entry < from);
  ends.calls = [];
  ends.asks = null;
}

export function stepsLeft({ checklist, sincePlan }: LooseEnds, ending: Ending): number {
  const items = itemsOf(checklist);
  return ending === "finished" && isOnlyUnticked(items, sincePlan) ? 0 : openItems(items).length;
}

export function awaitedAt({ calls, asks, checklist, sincePlan }: LooseEnds, ending: Ending): Awaited | null {
  const items = calls.length === 0 && sincePlan === 0 ? itemsOf(checklist) : [];
  // A question after a new checklist, of which no step has begun, asks whether to carry it out.
  const isProposed =
    items.length > 0 && openItems(items).filter(({ status }) => status !== "active").length === items.length;
  if (ending === "finished") return asks === "answer" && isProposed ? "approval" : asks;
  if (ending !== "open") return null;
  if (items.length > 0 && openItems(items).length === 0) return "summary";
  return (calls.find(([, awaited]) => awaited !== "result") ?? calls[0])?.[1] ?? null;
}
