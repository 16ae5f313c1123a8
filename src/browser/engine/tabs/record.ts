/** A session and its subagents, without the long texts that no tab shows. All tabs share one read. */
import { clipMiddle } from "../../../insights/budget.ts";
import type { Steps } from "../../../model/resumable.ts";
import type { Session } from "../../../model/session.ts";
import type { Step } from "../../../model/step.ts";
import type { History } from "../../../search/history.ts";
import { Transcript } from "../../../search/transcript.ts";

export type Reading = Readonly<{ session: Session; steps: readonly Step[] }>;
export type FamilyRecord = Reading & Readonly<{ subagents: readonly Reading[] }>;

const STRETCH = 100;
const LONGEST_MESSAGE = 8000;
const LONGEST_FAILURE = 4000;

/** Returns a copy, because a slice would keep the whole text in memory. */
export function cut(text: string, limit: number): string {
  return text.length <= limit ? text : Buffer.from(clipMiddle(text, limit)).toString();
}

function slim(step: Step): Step {
  if (step.type !== "call") return step.text === undefined ? step : { ...step, text: cut(step.text, LONGEST_MESSAGE) };
  const { input, command, result } = step;
  return {
    ...step,
    input: command ? [] : input.slice(0, 1).map((text) => cut(text, 200)),
    result: result && { ...result, text: result.failed ? cut(result.text, LONGEST_FAILURE) : "" },
  };
}

export function* readingOf(history: History, session: Session): Steps<Reading> {
  const transcript = Transcript.of(history, session);
  const steps: Step[] = [];
  for (let from = 0; from < session.entryCount; from += STRETCH) {
    for (const step of transcript.steps(from, from + STRETCH)) if (step.type !== "thinking") steps.push(slim(step));
    yield;
  }
  return { session, steps };
}

export function stepsOf({ subagents }: FamilyRecord, key: string): readonly Step[] {
  return subagents.find(({ session }) => session.key === key)?.steps ?? [];
}
