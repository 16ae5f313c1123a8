/** A session and its subagents, without the long texts that no tab shows. All tabs share one read. */
import { clipMiddle } from "../../../insights/budget.ts";
import type { Resumable } from "../../../model/resumable.ts";
import type { Session } from "../../../model/session.ts";
import type { Step } from "../../../model/step.ts";
import type { History } from "../../../search/history.ts";
import { Transcript } from "../../../search/transcript.ts";

export type SessionSteps = Readonly<{ session: Session; steps: readonly Step[] }>;
export type TreeSteps = SessionSteps & Readonly<{ subagents: readonly SessionSteps[] }>;

const BATCH_SIZE = 100;
const LONGEST_MESSAGE = 8000;
const LONGEST_FAILURE = 4000;

/** Returns a copy, because a slice would keep the whole text in memory. */
export function copyClipped(text: string, limit: number): string {
  return text.length <= limit ? text : Buffer.from(clipMiddle(text, limit)).toString();
}

function stripStep(step: Step): Step {
  if (step.type !== "call")
    return step.text === undefined ? step : { ...step, text: copyClipped(step.text, LONGEST_MESSAGE) };
  const { input, command, result } = step;
  return {
    ...step,
    input: command ? [] : input.slice(0, 1).map((text) => copyClipped(text, 200)),
    result: result && { ...result, text: result.failed ? copyClipped(result.text, LONGEST_FAILURE) : "" },
  };
}

export function* readSessionSteps(history: History, session: Session): Resumable<SessionSteps> {
  const transcript = Transcript.get(history, session);
  const steps: Step[] = [];
  for (let from = 0; from < session.entryCount; from += BATCH_SIZE) {
    for (const step of transcript.readSteps(from, from + BATCH_SIZE))
      if (step.type !== "thinking") steps.push(stripStep(step));
    yield;
  }
  return { session, steps };
}
