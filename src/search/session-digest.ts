import { type ChangedFile, collectChanges } from "../insights/changes.ts";
import { buildDigest, type Digest } from "../insights/digest.ts";
import { addShellChanges } from "../insights/shell/changed.ts";
import type { Session } from "../model/session.ts";
import type { Step } from "../model/step.ts";
import { tap } from "../model/tap.ts";
import type { History } from "./history.ts";
import { createShellSetting } from "./shell-setting.ts";
import { Transcript } from "./transcript.ts";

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
