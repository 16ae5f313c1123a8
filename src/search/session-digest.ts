import { type ChangedFile, collectChanges, isPlanFile } from "../insights/changes.ts";
import { revisesChecklist } from "../insights/checklist.ts";
import { buildDigest, type Digest } from "../insights/digest.ts";
import { addShellChanges } from "../insights/shell/changed.ts";
import type { Session } from "../model/session.ts";
import type { Step } from "../model/step.ts";
import { tap } from "../model/tap.ts";
import { listEditTimes, listPlanCalls } from "../store/calls.ts";
import { findLastPrompt } from "../store/traces.ts";
import type { History } from "./history.ts";
import { createShellSetting } from "./shell-setting.ts";
import { Transcript } from "./transcript.ts";

/** How a session ended is decided by this many of its last entries, which is about 200 calls. */
const RECENT_ENTRIES = 500;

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
    return subagent ? addShellChanges(Transcript.get(history, subagent).streamSteps(), getShellContext(subagent)) : [];
  };
  const options = { inherited, readSteps, subagents: subagents.map(({ key }) => key) };
  return collectChanges(addShellChanges(steps, getShellContext(session)), options).files;
}

/** `inherited` adds the files that a fork's inherited turns changed. `onStep` sees every step. */
type DigestOptions = Readonly<{ inherited?: boolean; onStep?(step: Step): void }>;

export function buildSessionDigest(history: History, session: Session, options: DigestOptions = {}): Digest {
  const subagents = history.catalog.listSubagents(session);
  const listFiles = (steps: Iterable<Step>) => listFilesChanged(history, session, steps, subagents, options.inherited);
  const steps = Transcript.get(history, session).streamSteps();
  return buildDigest(options.onStep ? tap(steps, options.onStep) : steps, listFiles, session.ending);
}

/** Whether `buildRecentDigest` skips any steps. */
export const isLongSession = ({ entryCount }: Session) => entryCount > RECENT_ENTRIES;

/** In Cline any call can carry the whole checklist, and the index does not say which do. */
function findLastChecklist(transcript: Transcript, end: number): Step[] {
  for (const step of transcript.streamNewestFirst(end)) if (revisesChecklist(step)) return [step];
  return [];
}

function listKeptEdits(history: History, session: Session): string[] {
  const isRewound = (entry: number) => Transcript.get(history, session).isRewound(entry);
  return listEditTimes(history.index, session).flatMap(([path, , entry]) => (isRewound(entry) ? [] : path));
}

/**
 * A digest of how a session ended, in a time that does not grow with its text. Of the earlier steps it has the
 * checklist, the last prompt, and the names of the files that edit tools changed.
 */
export function buildRecentDigest(history: History, session: Session): Digest {
  if (!isLongSession(session)) return buildSessionDigest(history, session);
  const { catalog, index } = history;
  const transcript = Transcript.get(history, session);
  const start = session.entryCount - RECENT_ENTRIES;
  const earlier = [...listPlanCalls(index, session, start), findLastPrompt(index, session.row, start - 1, null) ?? []]
    .flat()
    .flatMap((entry) => transcript.readSteps(entry, entry + 1));
  const steps = [...earlier, ...transcript.streamSteps({ start })];
  if (session.stepsLeft > 0 && !steps.some(revisesChecklist)) steps.push(...findLastChecklist(transcript, start));
  steps.sort((a, b) => a.number - b.number);
  const recent = buildDigest(steps, (all) => listFilesChanged(history, session, all, []), session.ending);
  const edited = catalog.getSubtree(session).members.flatMap((member) => listKeptEdits(history, member));
  const known = new Set(recent.files.flatMap(({ path, movedFrom }) => [path, movedFrom]));
  const others = [...new Set(edited.map((path) => history.maskName(path)))]
    .filter((path) => !known.has(path) && !isPlanFile(path))
    .map((path): ChangedFile => ({ path, kind: "update", added: 0, removed: 0, edits: 1 }));
  return { ...recent, files: [...recent.files, ...others.reverse()] };
}
