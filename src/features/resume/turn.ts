import type { Turn } from "../../agents/writer.ts";
import { isTurnPrompt } from "../../model/event.ts";
import type { Session } from "../../model/session.ts";
import type { History } from "../../search/history.ts";
import { createRewoundTest } from "../../store/calls.ts";
import { TEXT_KIND } from "../../store/text-kinds.ts";

/** `end` is the first entry after the turn. A session without prompts has no `turn`. */
export type Cut = Readonly<{ end: number; turn?: Turn; isRewound?: boolean }>;

/** Finds the turn that an entry is in. What comes before the first prompt belongs to the first turn. */
export function findTurn({ texts, index }: History, session: Session, at: number): Cut {
  let turn: Turn | undefined;
  let [start, end] = [0, session.entryCount];
  for (const { entry, number } of texts.streamEntries(session.row, [TEXT_KIND.user])) {
    if (!isTurnPrompt(entry)) continue;
    if (turn && number > at) {
      [turn, end] = [{ ...turn, next: entry }, number];
      break;
    }
    [turn, start] = [{ number: (turn?.number ?? 0) + 1, prompt: entry, next: undefined }, number];
  }
  return { end, turn, isRewound: createRewoundTest(index, session)(start) };
}
