/** Tracks what a transcript has left unfinished, entry by entry, so that a session's state is known without reading it. */
import { detectAwaited } from "../insights/awaited.ts";
import {
  type ChecklistState,
  getChecklistItems,
  isOnlyUnticked,
  listOpenItems,
  NO_CHECKLIST,
  reduceChecklist,
} from "../insights/checklist.ts";
import { type Entry, isTurnPrompt } from "../model/event.ts";
import type { Ending, PendingAction } from "../model/session-fields.ts";

export type PendingState = {
  /** The calls without a result since anyone last spoke. */
  calls: [id: string, PendingAction][];
  /** What the last replies ask of the user: an answer to a question, or approval of a plan. */
  asks: PendingAction | null;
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

export function createPendingState(): PendingState {
  return { calls: [], asks: null, checklist: NO_CHECKLIST, sincePlan: 0, turn: 0, earlier: [] };
}

function trackChecklist(state: PendingState, entry: Entry, number: number): void {
  if (isTurnPrompt(entry)) state.turn = number;
  if (entry.type === "call" || isTurnPrompt(entry))
    state.sincePlan = entry.type === "call" && entry.plan ? 0 : state.sincePlan + 1;
  const checklist = reduceChecklist(state.checklist, entry);
  if (checklist === state.checklist) return;
  if ((state.earlier.at(-1)?.[0] ?? -1) < state.turn)
    state.earlier = [...state.earlier.slice(1 - MAX_EARLIER), [number, state.checklist]];
  state.checklist = checklist;
}

export function trackEntry(state: PendingState, entry: Entry, number: number): void {
  if (entry.type === "notice") return;
  trackChecklist(state, entry, number);
  const awaited = detectAwaited(entry);
  // A plan still awaits approval after the remarks that follow it.
  state.asks = entry.type !== "reply" ? null : state.asks === "approval" ? state.asks : awaited;
  if (entry.type === "call") state.calls = [...state.calls.slice(1 - MAX_CALLS), [entry.id, awaited ?? "result"]];
  else if (entry.type === "result") state.calls = state.calls.filter(([id]) => id !== entry.callId);
  else if (entry.type === "prompt" ? isTurnPrompt(entry) : entry.type !== "thinking") state.calls = [];
}

export function rewindTo(state: PendingState, from: number): void {
  state.checklist = state.earlier.find(([entry]) => entry >= from)?.[1] ?? state.checklist;
  state.earlier = state.earlier.filter(([entry]) => entry < from);
  state.calls = [];
  state.asks = null;
}

export function countStepsLeft({ checklist, sincePlan }: PendingState, ending: Ending): number {
  const items = getChecklistItems(checklist);
  return ending === "finished" && isOnlyUnticked(items, sincePlan) ? 0 : listOpenItems(items).length;
}

export function findAwaited({ calls, asks, checklist, sincePlan }: PendingState, ending: Ending): PendingAction | null {
  const items = calls.length === 0 && sincePlan === 0 ? getChecklistItems(checklist) : [];
  // A question after a new checklist, of which no step has begun, asks whether to carry it out.
  const isProposed =
    items.length > 0 && listOpenItems(items).filter(({ status }) => status !== "active").length === items.length;
  if (ending === "finished") return asks === "answer" && isProposed ? "approval" : asks;
  if (ending !== "open") return null;
  if (items.length > 0 && listOpenItems(items).length === 0) return "summary";
  return (calls.find(([, awaited]) => awaited !== "result") ?? calls[0])?.[1] ?? null;
}
