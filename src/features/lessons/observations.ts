/** Reads from the index what people told their agents, and which commands the agents ran. */

import { isSameFolder } from "../../config/same-folder.ts";
import { maskSecrets } from "../../insights/secrets.ts";
import { isFileEdit } from "../../model/event.ts";
import type { LessonEvidence } from "../../model/lesson.ts";
import type { Session } from "../../model/session.ts";
import type { History } from "../../search/history.ts";
import { formatPosition } from "../../search/position.ts";
import { readCallRecords } from "../../store/call-records.ts";
import { createRewoundTest } from "../../store/calls.ts";
import { TEXT_KIND } from "../../store/text-kinds.ts";
import { findDirectives } from "./rules/directives.ts";
import { type CommandRun, normalizeCommand } from "./rules/failures.ts";
import type { Observation, ObservationOrigin, ObservedDirective, SessionRuns } from "./rules/recurrences.ts";

const MAX_POSITIONS = 20;

/** The home folder is not a project: a lesson scoped to it would apply nowhere else. */
function getOrigin(history: History, session: Session): ObservationOrigin {
  const project = history.getSessionFolder(session)?.project ?? null;
  const isHome = project && isSameFolder(project, history.context.host.home);
  return { session: session.key, row: session.row, project: isHome ? null : project };
}

/** Reads only prompts that the user typed in the session itself and did not rewind. */
export function* readDirectives(history: History, sessions: readonly Session[]): Generator<ObservedDirective> {
  const prompts = new Map<string, number>();
  for (const session of sessions) {
    if (session.subagent || session.automated) continue;
    const isRewound = createRewoundTest(history.index, session);
    for (const { entry, number } of history.texts.streamEntries(session.row, [TEXT_KIND.user], session.ownFrom)) {
      if (entry.type !== "prompt" || entry.role === "carried" || isRewound(number)) continue;
      const at = entry.at ?? session.modifiedAt;
      for (const directive of findDirectives(entry.text)) {
        const prompt = prompts.get(entry.text) ?? prompts.size;
        prompts.set(entry.text, prompt);
        const alone = entry.text.trim() === directive.said;
        yield { ...getOrigin(history, session), ...directive, number, at, quote: directive.said, prompt, alone };
      }
    }
  }
}

/** A call that was refused or cancelled says nothing about its command. */
export function* readCommandRuns(history: History, sessions: readonly Session[]): Generator<SessionRuns> {
  for (const session of sessions) {
    const attempts: CommandRun[] = [];
    let edits = 0;
    for (const call of readCallRecords(history.index, [session.row])) {
      const { entry: number, command, result, failed, cause } = call;
      if (number < session.ownFrom || result === null) continue;
      if (isFileEdit(call) && !failed) edits += 1;
      if (command === null || cause) continue;
      attempts.push({ number, at: call.at ?? session.modifiedAt, command: normalizeCommand(command), failed, edits });
    }
    yield { ...getOrigin(history, session), attempts };
  }
}

/** Returns the oldest first. Only the newest get a position, since each one requires decompression. */
export function toEvidence(history: History, observations: readonly Observation[]): LessonEvidence[] {
  return observations
    .toSorted((a, b) => a.at - b.at)
    .map(({ session, row, number, at, quote }, i) => {
      const stored = i >= observations.length - MAX_POSITIONS ? history.texts.readEntry(row, number) : undefined;
      const position = stored && formatPosition({ stored, fragment: 0, range: [0, 0] });
      return { session, position, at, quote: maskSecrets(quote) };
    });
}
