import { type ChangedFile, changesIn } from "../insights/changes.ts";
import { type Digest, digestOf } from "../insights/digest.ts";
import { withShellChanges } from "../insights/shell/changed.ts";
import type { Session } from "../model/session.ts";
import type { Step } from "../model/step.ts";
import type { History } from "./history.ts";
import { createShellSetting } from "./shell-setting.ts";
import { subagentsOf } from "./subagents.ts";
import { Transcript } from "./transcript.ts";

/** The files that a session with these steps and its subagents changed, through edit tools or the shell. */
export function filesChanged(
  history: History,
  session: Session,
  steps: Iterable<Step>,
  inherited = false,
): readonly ChangedFile[] {
  const settingOf = (member: Session) => createShellSetting(history, member, member.cwd ?? session.cwd);
  const stepsOf = (key: string) => {
    const subagent = history.catalog.withKey(key);
    return subagent ? withShellChanges(Transcript.of(history, subagent).all(), settingOf(subagent)) : [];
  };
  const subagents = subagentsOf(history, session).map(({ key }) => key);
  return changesIn(withShellChanges(steps, settingOf(session)), { inherited, stepsOf, subagents }).files;
}

export function sessionDigest(history: History, session: Session): Digest {
  const filesIn = (steps: Iterable<Step>) => filesChanged(history, session, steps);
  return digestOf(Transcript.of(history, session).all(), filesIn, session.ending);
}
