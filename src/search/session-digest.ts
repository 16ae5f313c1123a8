import { type ChangedFile, collectChanges } from "../insights/changes.ts";
import { buildDigest, type Digest } from "../insights/digest.ts";
import { isCompletedCheck, MAY_HIDE_STATUS } from "../insights/failures.ts";
import { addShellChanges } from "../insights/shell/changed.ts";
import type { Session } from "../model/session.ts";
import type { Step } from "../model/step.ts";
import { tap } from "../model/tap.ts";
import { type EndedCommand, listEndedCommands, listPromptEntries } from "../store/calls.ts";
import { TEXT_KIND } from "../store/text-kinds.ts";
import type { History } from "./history.ts";
import { createShellSetting } from "./shell-setting.ts";
import { Transcript, WITHOUT_OUTPUT } from "./transcript.ts";

/** Calls, and the results that decide what they changed. */
const CALL_KINDS = [TEXT_KIND.input, TEXT_KIND.failure, TEXT_KIND.change];

/** The files that these steps and subagents changed, through edit tools or the shell. */
function listFilesChanged(
  history: History,
  session: Session,
  steps: Iterable<Step>,
  subagents: readonly Session[],
  inherited?: boolean,
): readonly ChangedFile[] {
  const getShellContext = (member: Session) => createShellSetting(history, member, member.cwd ?? session.cwd);
  const readSteps = (key: string) => {
    const subagent = history.catalog.findByKey(key);
    if (!subagent) return [];
    const own = Transcript.get(history, subagent).streamSteps({ textKinds: WITHOUT_OUTPUT });
    return addShellChanges(own, getShellContext(subagent));
  };
  const options = { inherited, readSteps, subagents: subagents.map(({ key }) => key) };
  return collectChanges(addShellChanges(steps, getShellContext(session)), options).files;
}

/** The last prompt, or the last check if that is earlier. No call before it can count as unfinished. */
function findRecentStart(history: History, transcript: Transcript): number {
  const { session, copyMarker } = transcript;
  const isCurrent = (entry: number) => entry !== copyMarker && !transcript.isRewound(entry);
  const prompt = listPromptEntries(history.index, session).findLast(isCurrent) ?? 0;
  const commands = listEndedCommands(history.index, session).filter(([entry]) => isCurrent(entry));
  const firstFailure = commands.findIndex(([, command, , failed]) => failed || MAY_HIDE_STATUS.test(command));
  const isCheck = ([, command, folder, failed]: EndedCommand) =>
    isCompletedCheck({ command: history.mask(command), folder: folder ?? undefined }, failed === 1);
  const lastCheck = firstFailure < 0 ? undefined : commands.slice(firstFailure).findLast(isCheck);
  return Math.min(prompt, lastCheck?.[0] ?? prompt);
}

type DigestOptions = Readonly<{
  /** Adds the files that a fork's inherited turns changed. */
  inherited?: boolean;
  /** Only the changed files and the unfinished work are complete. The rest covers at least the last turn. */
  recent?: boolean;
  onStep?(step: Step): void;
}>;

export function buildSessionDigest(history: History, session: Session, options: DigestOptions = {}): Digest {
  const subagents = history.catalog.listSubagents(session);
  const listFiles = (steps: Iterable<Step>) => listFilesChanged(history, session, steps, subagents, options.inherited);
  const transcript = Transcript.get(history, session);
  const start = options.recent ? findRecentStart(history, transcript) : 0;
  function* streamSteps() {
    yield* transcript.streamSteps({ end: start, textKinds: CALL_KINDS });
    yield* transcript.streamSteps({ start, textKinds: WITHOUT_OUTPUT });
  }
  const steps = options.onStep ? tap(streamSteps(), options.onStep) : streamSteps();
  return buildDigest(steps, listFiles, session.ending, start);
}
