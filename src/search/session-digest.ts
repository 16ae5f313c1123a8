import { type ChangedFile, collectChanges } from "../insights/changes.ts";
import { buildDigest, type Digest } from "../insights/digest.ts";
import { addShellChanges } from "../insights/shell/changed.ts";
import type { Session } from "../model/session.ts";
import type { Step } from "../model/step.ts";
import type { History } from "./history.ts";
import { createShellSetting } from "./shell-setting.ts";
import { Transcript } from "./transcript.ts";

/** The files that a session with these steps and its subagents changed, through edit tools or the shell. */
export function listFilesChanged(
  history: History,
  session: Session,
  steps: Iterable<Step>,
  inherited = false,
): readonly ChangedFile[] {
  const getShellContext = (member: Session) => createShellSetting(history, member, member.cwd ?? session.cwd);
  const readSteps = (key: string) => {
    const subagent = history.catalog.findByKey(key);
    return subagent ? addShellChanges(Transcript.get(history, subagent).streamSteps(), getShellContext(subagent)) : [];
  };
  const subagents = history.catalog.listSubagents(session).map(({ key }) => key);
  return collectChanges(addShellChanges(steps, getShellContext(session)), { inherited, readSteps, subagents }).files;
}

export function buildSessionDigest(history: History, session: Session): Digest {
  const listFiles = (steps: Iterable<Step>) => listFilesChanged(history, session, steps);
  return buildDigest(Transcript.get(history, session).streamSteps(), listFiles, session.ending);
}
