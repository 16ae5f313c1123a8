/** Reads from the index what people told their agents, and which commands the agents ran. */

import { isSameFolder } from "../../config/same-folder.ts";
import { rewoundTest } from "../../history/entries.ts";
import { maskSecrets } from "../../insights/secrets.ts";
import { changesFiles } from "../../model/event.ts";
import type { Evidence } from "../../model/lesson.ts";
import type { Session } from "../../model/session.ts";
import type { History } from "../../search/history.ts";
import { positionOf } from "../../search/position.ts";
import { callRecords } from "../../store/call-records.ts";
import { LANE } from "../../store/chunk.ts";
import { directivesIn } from "./rules/directives.ts";
import { type Attempt, plainCommand } from "./rules/failures.ts";
import type { Origin, Runs, Saying, Sighting } from "./rules/recurrences.ts";

const PLACED = 20;

/** The home folder is not a project: a lesson scoped to it would apply nowhere else. */
function originOf(history: History, session: Session): Origin {
  const project = history.folderOf(session)?.project ?? null;
  return {
    session: session.key,
    row: session.row,
    project: project && isSameFolder(project, history.context.host.home) ? null : project,
  };
}

/** Reads only prompts that the user typed in the session itself and did not rewind. */
export function* sayingsIn(history: History, sessions: readonly Session[]): Generator<Saying> {
  const prompts = new Map<string, number>();
  for (const session of sessions) {
    if (session.subagent || session.automated) continue;
    const isRewound = rewoundTest(history, session);
    for (const { entry, number } of history.texts.all(session.row, [LANE.user], session.ownFrom)) {
      if (entry.type !== "prompt" || entry.role === "carried" || isRewound(number)) continue;
      const at = entry.at ?? session.modifiedAt;
      for (const directive of directivesIn(entry.text)) {
        const prompt = prompts.get(entry.text) ?? prompts.size;
        prompts.set(entry.text, prompt);
        const alone = entry.text.trim() === directive.said;
        yield { ...originOf(history, session), ...directive, number, at, quote: directive.said, prompt, alone };
      }
    }
  }
}

/** A call that was refused or cancelled says nothing about its command. */
export function* runsIn(history: History, sessions: readonly Session[]): Generator<Runs> {
  for (const session of sessions) {
    const attempts: Attempt[] = [];
    let edits = 0;
    for (const call of callRecords(history.index, [session.row])) {
      const { entry: number, command, result, failed, cause } = call;
      if (number < session.ownFrom || result === null) continue;
      if (changesFiles(call) && !failed) edits += 1;
      if (command === null || cause) continue;
      attempts.push({ number, at: call.at ?? session.modifiedAt, command: plainCommand(command), failed, edits });
    }
    yield { ...originOf(history, session), attempts };
  }
}

/** Returns the oldest first. Only the newest get a position, since each one requires decompression. */
export function evidenceOf(history: History, sightings: readonly Sighting[]): Evidence[] {
  return sightings
    .toSorted((a, b) => a.at - b.at)
    .map(({ session, row, number, at, quote }, i) => {
      const stored = i >= sightings.length - PLACED ? history.texts.entry(row, number) : undefined;
      const position = stored && positionOf({ stored, fragment: 0, range: [0, 0] });
      return { session, position, at, quote: maskSecrets(quote) };
    });
}
